package dev.tidemark.desktop.ui;

import com.google.common.io.Resources;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads and links the classes of views off the window's thread, where that is much of what a view costs the first time. */
public final class ViewClasses {
    private static final Logger LOG = LoggerFactory.getLogger(ViewClasses.class);
    private static final Pattern NAMED = Pattern.compile("(?:<\\?import |fx:controller=\")([\\w.]+)");
    private static final String CONTROLS = "javafx.scene.control";
    private static final List<String> FOLLOWED =
            List.of("dev.tidemark.desktop.", "javafx.scene.", "com.sun.javafx.scene.control.", "org.controlsfx.");
    private static final Set<String> SEEN = ConcurrentHashMap.newKeySet();

    private ViewClasses() {}

    /** Blocks. It initialises no class, so it needs no display. */
    public static void preload(List<String> views) {
        try {
            for (String view : views) {
                NAMED.matcher(Resources.toString(Views.resource("fxml/" + view + ".fxml"), StandardCharsets.UTF_8))
                        .results()
                        .forEach(found -> link(found.group(1)));
            }
        } catch (IOException e) {
            LOG.debug("The views were not preloaded", e);
        }
    }

    private static void link(String name) {
        if (FOLLOWED.stream().noneMatch(name::startsWith) || !SEEN.add(name)) {
            return;
        }
        try {
            Class<?> type = Class.forName(name, false, ViewClasses.class.getClassLoader());
            // Asking for its fields links a class.
            for (Field field : type.getDeclaredFields()) {
                link(field.getType().getName());
            }
            for (Class<?> nested : type.getNestMembers()) {
                link(nested.getName());
            }
            if (type.getSuperclass() != null) {
                link(type.getSuperclass().getName());
            }
            if (type.getPackageName().equals(CONTROLS)) {
                link(CONTROLS + ".skin." + type.getSimpleName() + "Skin");
            }
        } catch (ClassNotFoundException | LinkageError e) {
            LOG.trace("{} was not preloaded, as with a control that has no skin of its own", name);
        }
    }
}
