package dev.tidemark.internal.secret;

import com.github.javakeyring.PasswordAccessException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Spreads a secret that is too long for one entry, such as a service account's key, over several. The entry with its
 * name then lists the parts. That one is written last, so a write that fails halfway leaves the earlier secret whole.
 *
 * @param longest in UTF-16 characters
 */
record SplitEntries(KeyringEntries entries, int longest) implements KeyringEntries {
    private static final Pattern LIST = Pattern.compile("tidemark-parts (\\p{XDigit}{8}) (\\d{1,4})");

    @Override
    public Optional<String> get(String name) throws PasswordAccessException {
        Optional<String> entry = entries.get(name);
        List<String> parts = partsNamedBy(name, entry);
        if (parts.isEmpty()) {
            return entry;
        }
        StringBuilder secret = new StringBuilder();
        for (String part : parts) {
            secret.append(entries.get(part)
                    .orElseThrow(() -> SecretCode.SECRET_MISSING.needsFix(
                            "The keychain has lost " + part + ", which is a part of the entry " + name + ".",
                            "Save the secret again.")));
        }
        return Optional.of(secret.toString());
    }

    @Override
    public void set(String name, String secret) throws PasswordAccessException {
        List<String> earlier = partsNamedBy(name, entries.get(name));
        boolean fits = secret.length() <= longest && !LIST.matcher(secret).matches();
        entries.set(name, fits ? secret : writeParts(name, secret));
        deleteAll(earlier);
    }

    @Override
    public void delete(String name) throws PasswordAccessException {
        List<String> parts = partsNamedBy(name, entries.get(name));
        entries.delete(name);
        deleteAll(parts);
    }

    /** Returns the list of the parts. */
    private String writeParts(String name, String secret) throws PasswordAccessException {
        String version = UUID.randomUUID().toString().substring(0, 8);
        int count = 0;
        for (int start = 0, end; start < secret.length(); start = end) {
            end = Math.min(secret.length(), start + longest);
            // Half of a surrogate pair cannot be encoded.
            if (end < secret.length() && Character.isLowSurrogate(secret.charAt(end))) {
                end--;
            }
            entries.set(part(name, version, ++count), secret.substring(start, end));
        }
        return "tidemark-parts " + version + " " + count;
    }

    private void deleteAll(List<String> parts) throws PasswordAccessException {
        for (String part : parts) {
            if (entries.get(part).isPresent()) {
                entries.delete(part);
            }
        }
    }

    private static List<String> partsNamedBy(String name, Optional<String> entry) {
        Matcher list = LIST.matcher(entry.orElse(""));
        return list.matches()
                ? IntStream.rangeClosed(1, Integer.parseInt(list.group(2)))
                        .mapToObj(number -> part(name, list.group(1), number))
                        .toList()
                : List.of();
    }

    private static String part(String name, String version, int number) {
        return name + "#" + version + "." + number;
    }
}
