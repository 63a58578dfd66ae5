package dev.tidemark.workbench.secrets;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Holds the secrets that are typed into a form until its file is saved. The file only ever has references to them. */
public final class TypedSecrets {
    private final Vault vault;
    private final Map<String, String> references = new ConcurrentHashMap<>();
    private final Map<String, String> secrets = new ConcurrentHashMap<>();

    public TypedSecrets(Vault vault) {
        this.vault = vault;
    }

    /**
     * What to write in the file. Nothing, or a reference, is written as it is. Touches nothing, so it can follow every
     * keystroke. The entry's name is a fresh one, since a copy of the export may still need what the old one holds.
     */
    public String standIn(String export, List<String> path, String typed) {
        if (typed.isEmpty() || typed.strip().startsWith("${") || typed.equals("$")) {
            return typed.strip();
        }
        String name = (export + "." + path.get(path.size() - 1)).replaceAll("[^\\p{L}\\p{N}._-]", "-");
        String reference = references.computeIfAbsent(
                name,
                first -> Vault.reference(
                        name + "-" + UUID.randomUUID().toString().substring(0, 6)));
        secrets.put(reference, typed);
        return reference;
    }

    /** Hands the secrets that this text refers to over to the vault. */
    public void keepThoseIn(String text) {
        secrets.forEach((reference, secret) -> {
            if (text.contains(reference)) {
                vault.keep(Vault.nameIn(reference), secret);
                secrets.remove(reference, secret);
            }
        });
    }
}
