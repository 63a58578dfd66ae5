package dev.tidemark.workbench.schedules;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.SecretCode;
import dev.tidemark.workbench.editing.BulkEdits;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.secrets.SecretUsers;
import dev.tidemark.workbench.secrets.Vault;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Sets an export's {@code webhook} or {@code heartbeat}. An address carries a token, so it goes to the keychain and never into the file. */
public final class WebhookAddresses {
    private static final String HIDDEN = "••••••••";

    public enum Address {
        WEBHOOK,
        HEARTBEAT;

        private String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Exports exports;
    private final Vault vault;
    private final SecretUsers users;

    public WebhookAddresses(Exports exports, Vault vault, SecretUsers users) {
        this.exports = exports;
        this.vault = vault;
        this.users = users;
    }

    /** The export's reference, dots for an address in plain text, or nothing. Touches no file. */
    public static String shown(ExportText export, Address address) {
        return export.get(List.of(address.key()))
                .map(written -> Secret.isReference(written) ? written : HIDDEN)
                .orElse("");
    }

    /** The different ones among these exports. */
    public List<String> shown(List<ExportRef> refs, Address address) {
        return refs.stream().map(ref -> shown(text(ref), address)).distinct().toList();
    }

    /** What to write instead, if {@link #save} would not take this. Touches nothing, so it can follow every keystroke. */
    public static Optional<String> objection(String value) {
        return value.isEmpty() || Secret.isReference(value) || isAddress(value)
                ? Optional.empty()
                : Optional.of(
                        "Write an address that starts with https://, or ${env:NAME}, ${file:PATH} or ${keychain:NAME}.");
    }

    /**
     * Gives them all one entry of the keychain, and deletes the entries that it made and nothing uses any more.
     *
     * @param value an address, a reference to one, or empty for none
     */
    public synchronized void save(List<ExportRef> refs, Address address, String value, BulkEdits.Overrides overrides) {
        objection(value).ifPresent(remedy -> {
            throw CommonCode.INVALID_SETTING.needsFix("The " + address.key() + " is no address.", remedy);
        });
        // An entry that is named otherwise is the user's own.
        List<String> made = shown(refs, address).stream()
                .filter(reference ->
                        reference.startsWith("${keychain:") && reference.endsWith("." + address.key() + "}"))
                .toList();
        String written = isAddress(value) ? entryFor(refs, made, address) : value;
        if (isAddress(value)) {
            // A file that is going to be refused must not change the keychain.
            refs.forEach(exports::job);
            keep(written, value, address);
        }
        exports.bulk(overrides).set(refs, address.key(), written.isEmpty() ? null : written);
        made.stream()
                .filter(reference -> users.of(reference).isEmpty() && !reference.equals(written))
                .map(Vault::nameIn)
                .forEach(vault::delete);
    }

    private ExportText text(ExportRef ref) {
        return ExportText.of(exports.read(ref), ref);
    }

    /** Held in memory, as a password would be, the address would be missing in just the runs that nobody watches. */
    private void keep(String reference, String value, Address address) {
        if (!vault.hasKeychain()) {
            throw SecretCode.NO_KEYCHAIN.needsFix(
                    "This system has no keychain for the " + address.key() + "'s address.",
                    "Put the address into a file that only you can read, and write ${file:PATH} in its place.");
        }
        vault.keep(Vault.nameIn(reference), value);
    }

    /** An entry is used again only if no other export shares it, as a copy or another member of the file may. */
    private String entryFor(List<ExportRef> refs, List<String> made, Address address) {
        String name = refs.size() == 1 ? refs.get(0).name().replaceAll("[^\\p{L}\\p{N}._-]", "-") : "shared";
        return made.stream()
                .filter(reference ->
                        users.of(reference).stream().map(ExportRef::of).allMatch(refs::contains))
                .findFirst()
                .orElseGet(() -> Stream.iterate(1, number -> number + 1)
                        .map(number -> Vault.reference(name + (number == 1 ? "" : "-" + number) + "." + address.key()))
                        .filter(reference -> !vault.holds(reference))
                        .findFirst()
                        .orElseThrow());
    }

    private static boolean isAddress(String text) {
        try {
            return text.matches("(?i)https?://.+") && new URI(text).getHost() != null;
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
