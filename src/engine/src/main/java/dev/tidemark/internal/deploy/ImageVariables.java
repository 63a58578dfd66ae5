package dev.tidemark.internal.deploy;

import static com.google.common.base.CaseFormat.LOWER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;

import com.anyascii.AnyAscii;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.tidemark.internal.secret.Secret;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The variables that a deployment's files refer to, each either a secret or plain. */
final class ImageVariables {
    /** A token can be a part of any setting, and its value must then reach no file. */
    private static final Pattern SOUNDS_SECRET =
            Pattern.compile("(?i)secret|token|passw|credential|(^|_)(\\w*key|auth|pass|pwd)(_|$)");

    private final Map<String, String> environment;
    private final boolean single;

    /** What each stands for, so that two secrets never share a name. */
    private final NavigableMap<String, String> secrets = new TreeMap<>();

    private final Set<String> mentioned = new TreeSet<>();
    private final Set<String> confidential = new TreeSet<>();

    /** @param single there is one export, so that a key alone names its secret */
    ImageVariables(Map<String, String> environment, boolean single) {
        this.environment = environment;
        this.single = single;
    }

    /**
     * The variable that takes the place of a secret. Its name must not depend on the other secrets, since a later
     * deployment finds the stored value by it.
     *
     * @param owner the file, override or connection that has the key
     */
    String forSecret(String owner, String key, Secret secret) {
        String word = LOWER_CAMEL.to(UPPER_UNDERSCORE, key);
        boolean named = secret.origin() == Secret.Origin.ENV || secret.origin() == Secret.Origin.KEYCHAIN;
        String meaning = named ? secret.toString() : "the " + key + " of " + owner;
        if (secret.origin() == Secret.Origin.ENV) {
            confidential.add(secret.text());
        }
        String name;
        if (single) {
            name = "TIDEMARK_" + word;
        } else if (secret.origin() == Secret.Origin.ENV) {
            name = checked(secret.text());
        } else {
            name = "TIDEMARK_" + slug(named ? secret.text() : owner + "_" + word);
        }
        String other = secrets.putIfAbsent(name, meaning);
        if (!single && other != null && !other.equals(meaning)) {
            throw DeployCode.NOT_DEPLOYABLE.needsFix(
                    "Both " + other + " and " + meaning + " would become the variable " + name + ".",
                    "Write ${env:NAME} for one of them, with a name of its own.");
        }
        return name;
    }

    /** Notes the variables in a setting that is no secret itself. */
    void note(String text, boolean mayHoldToken) {
        Secret.VARIABLE
                .matcher(text)
                .results()
                .map(match -> checked(match.group(1)))
                .forEach(name -> {
                    mentioned.add(name);
                    if (mayHoldToken || SOUNDS_SECRET.matcher(name).find()) {
                        confidential.add(name);
                    }
                });
    }

    List<String> secrets() {
        return Sets.union(secrets.keySet(), Sets.intersection(mentioned, confidential)).stream()
                .sorted()
                .toList();
    }

    /** One that is not set is left out: the files were read without it. */
    NavigableMap<String, String> plain() {
        NavigableMap<String, String> plain = new TreeMap<>(Maps.filterKeys(environment, mentioned::contains));
        secrets().forEach(plain::remove);
        return plain;
    }

    private static String slug(String text) {
        return AnyAscii.transliterate(text).replaceAll("[\\W_]+", "_").toUpperCase(Locale.ROOT);
    }

    private static String checked(String name) {
        if (!name.matches("[A-Za-z_]\\w*")) {
            throw DeployCode.NOT_DEPLOYABLE.needsFix(
                    "A container cannot have the variable " + name + ".", "Name it with letters, digits and _.");
        }
        return name;
    }
}
