package dev.tidemark.desktop;

import dev.tidemark.desktop.ui.Theme;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javafx.scene.image.Image;
import javafx.scene.image.PixelFormat;
import javafx.scene.robot.Robot;
import javafx.stage.Stage;
import javafx.stage.Window;
import javax.imageio.ImageIO;
import org.testfx.util.WaitForAsyncUtils;

/** Takes pictures of the window or dialog that is in front. */
final class Camera {
    /** Those of {@code docs/images}, by the name of the stop. */
    private static final Set<String> FOR_DOCS = Set.of(
            "overview",
            "keep",
            "members",
            "window",
            "connection",
            "browse",
            "create",
            "schema",
            "data",
            "verdict",
            "verify",
            "unload");

    private final Pilot pilot;
    private final Path folder;
    private final boolean everything;

    /** @param everything every stop in both themes and at two sizes, in place of the few that the docs show */
    Camera(Pilot pilot, Path folder, boolean everything) {
        this.pilot = pilot;
        this.folder = folder;
        this.everything = everything;
        pilot.until("the window", () -> pilot.stage().isFocused());
        resize(1280, 720);
    }

    void shoot(String stop) throws IOException {
        pilot.run(() -> pilot.notifications().forEach(Window::hide));
        if (everything) {
            boolean dialog = !pilot.get(pilot::front).equals(pilot.stage());
            for (Theme theme : List.of(Theme.DARK, Theme.LIGHT)) {
                pilot.run(theme::apply);
                String name = stop + "-" + theme.name().toLowerCase(Locale.ROOT);
                if (!dialog) {

                    resize(1024, 672);
                    save(name + "-1024");
                    resize(1280, 720);
                }
                save(name + (dialog ? "-dialog" : "-1280"));
            }
        } else if (FOR_DOCS.contains(stop)) {
            save(stop);
        }
    }

    /** With the menus and notifications that lie over the window. */
    void shootScreen(String stop) throws IOException {
        if (everything) {
            WaitForAsyncUtils.waitForFxEvents(20);
            write(pilot.get(() -> new Robot().getScreenCapture(null, 0, 0, 1400, 760)), stop);
        }
    }

    private void resize(int width, int height) {
        Stage stage = pilot.stage();
        pilot.run(() -> {
            stage.setX(0);
            stage.setY(0);
            stage.setWidth(width + stage.getWidth() - stage.getScene().getWidth());
            stage.setHeight(height + stage.getHeight() - stage.getScene().getHeight());
        });
        pilot.until(
                "the new size",
                () -> stage.getScene().getWidth() == width && stage.getScene().getHeight() == height);
    }

    private void save(String name) throws IOException {
        pilot.run(() -> new Robot().mouseMove(1919, 1199));
        WaitForAsyncUtils.waitForFxEvents(20);
        write(pilot.get(() -> pilot.front().getScene().snapshot(null)), name);
    }

    private void write(Image image, String name) throws IOException {
        int width = (int) image.getWidth();
        int height = (int) image.getHeight();
        int[] pixels = new int[width * height];
        image.getPixelReader().getPixels(0, 0, width, height, PixelFormat.getIntArgbInstance(), pixels, 0, width);
        BufferedImage picture = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        picture.setRGB(0, 0, width, height, pixels, 0, width);
        ImageIO.write(
                picture,
                "png",
                Files.createDirectories(folder).resolve(name + ".png").toFile());
    }
}
