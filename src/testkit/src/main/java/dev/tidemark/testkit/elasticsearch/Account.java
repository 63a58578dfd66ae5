package dev.tidemark.testkit.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Locale;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** The users of a {@linkplain ElasticsearchServer#startSecured secured} server. Each has a role of the same name. */
public enum Account {
    ADMIN("{cluster: [all], indices: [{names: ['*'], privileges: [all]}]}"),
    /** The role that the manual recommends. */
    EXPORTER("{indices: [{names: ['*'], privileges: [read, view_index_metadata]}]}"),
    /** May search, but not see mappings or settings. */
    READER("{indices: [{names: ['*'], privileges: [read]}]}"),
    /** Has its privileges on aliases whose names end in {@code -alias}, and on none of the indices behind them. */
    GUEST("{indices: [{names: ['*-alias'], privileges: [read, view_index_metadata]}]}"),
    /** May see mappings, but no document. */
    ONLOOKER("{indices: [{names: ['*'], privileges: [view_index_metadata]}]}");

    private static final int ROUNDS = 1000;

    private final String role;

    Account(String role) {
        this.role = role;
    }

    public String user() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Has a colon and a letter outside Latin-1, as both trip careless clients. */
    public String password() {
        return "pa:ş-" + user() + "-7Qx";
    }

    String authorization() {
        return "Basic " + base64((user() + ":" + password()).getBytes(UTF_8));
    }

    /** Writes the files of the server's file realm, which saves starting its tool once per user. */
    static void writeAll(Path config) throws IOException {
        StringBuilder users = new StringBuilder();
        StringBuilder roles = new StringBuilder();
        StringBuilder members = new StringBuilder();
        for (Account account : values()) {
            users.append(account.user() + ":" + account.hash() + "\n");
            roles.append(account.user() + ": " + account.role + "\n");
            members.append(account.user() + ":" + account.user() + "\n");
        }
        Files.writeString(config.resolve("users"), users);
        Files.writeString(config.resolve("roles.yml"), roles);
        Files.writeString(config.resolve("users_roles"), members);
    }

    private String hash() {
        byte[] salt = new byte[32];
        try {
            byte[] key = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                    .generateSecret(new PBEKeySpec(password().toCharArray(), salt, ROUNDS, 256))
                    .getEncoded();
            return "{PBKDF2}" + ROUNDS + "$" + base64(salt) + "$" + base64(key);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
