package dev.tidemark.workbench.schedules;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.SecretCode;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.secrets.SecretUsers;
import dev.tidemark.workbench.secrets.Vault;
import dev.tidemark.workbench.yaml.YamlText;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Sets an export's {@code webhook}. An address carries a token, so it goes to the keychain and never into the file. */
public final class WebhookAddresses {
    private static final List<String> KEY = List.of("webhook");
    private static final String SUFFIX = ".webhook";
    private static final String HIDDEN = "••••••••";

    private final Exports exports;
    private final Vault vault;
    private final SecretUsers users;

    public WebhookAddresses(Exports exports, Vault vault, SecretUsers users) {
        this.exports = exports;
        this.vault = vault;
        this.users = users;
    }

    /** The export's reference, dots for an address in plain text, or nothing. Touches no file. */
    public static String shown(YamlText export) {
        return export.get(KEY)
                .map(written -> Secret.isReference(written) ? written : HIDDEN)
                .orElse("");
    }

    /** What to write instead, if {@link #save} would not take this. Touches nothing, so it can follow every keystroke. */
    public static Optional<String> objection(String webhook) {
        return webhook.isEmpty() || Secret.isReference(webhook) || isAddress(webhook)
                ? Optional.empty()
                : Optional.of(
                        "Write an address that starts with https://, or ${env:NAME}, ${file:PATH} or ${keychain:NAME}.");
    }

    /**
     * As {@link Exports#save}, with this webhook in the text.
     *
     * @param webhook an address, a reference to one, or empty for none
     * @return what was saved
     */
    public synchronized ExportText save(ExportRef ref, ExportText text, String webhook) {
        objection(webhook).ifPresent(remedy -> {
            throw CommonCode.INVALID_SETTING.needsFix("The webhook is no address.", remedy);
        });
        Optional<String> own = text.yaml().get(KEY).filter(reference -> isOwn(reference, ref));
        String written = isAddress(webhook) ? own.orElseGet(() -> freeReference(ref)) : webhook;
        ExportText changed = text.with(KEY, written);
        if (isAddress(webhook)) {
            // A file that is going to be refused must not change the keychain.
            exports.validate(ref, changed.text());
            keep(written, webhook);
        }
        exports.save(ref, changed.text());
        own.filter(reference -> !reference.equals(written)).map(Vault::nameIn).ifPresent(vault::delete);
        return changed;
    }

    /** Held in memory, as a password would be, the address would be missing in just the runs that nobody watches. */
    private void keep(String reference, String address) {
        if (!vault.hasKeychain()) {
            throw SecretCode.NO_KEYCHAIN.needsFix(
                    "This system has no keychain for the webhook's address.",
                    "Put the address into a file that only you can read, and write ${file:PATH} in its place.");
        }
        vault.keep(Vault.nameIn(reference), address);
    }

    /** An entry that is named otherwise is the user's own, and a copy of the export may share this one. */
    private boolean isOwn(String reference, ExportRef ref) {
        return reference.startsWith("${keychain:")
                && reference.endsWith(SUFFIX + "}")
                && users.of(reference).stream().allMatch(ref.file()::equals);
    }

    private String freeReference(ExportRef ref) {
        String name = ref.name().replaceAll("[^\\p{L}\\p{N}._-]", "-");
        return Stream.iterate(1, number -> number + 1)
                .map(number -> Vault.reference(name + (number == 1 ? "" : "-" + number) + SUFFIX))
                .filter(reference -> !vault.holds(reference))
                .findFirst()
                .orElseThrow();
    }

    private static boolean isAddress(String text) {
        try {
            return text.matches("(?i)https?://.+") && new URI(text).getHost() != null;
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
