package dev.tidemark.workbench.secrets;

import com.google.common.io.BaseEncoding;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.secret.SecretCode;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.table.TableCode;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@code ${keychain:NAME}}: from the variable {@link #variableFor}, else from the keychain, else by asking. An
 * answer is held in memory only.
 */
public final class Vault {
    /** The entry behind {@link #hashKeyReference}. */
    public static final String HASH_KEY = "hash-key";

    private static final String SIGN_IN_SUFFIX = ".credentials";

    /** The codes of the failures that a wrong password, key or token leads to. */
    private static final Set<String> REFUSALS = Set.of(
            "unauthenticated",
            "permission_denied",
            "invalid_setting",
            "tls_failed",
            "transform_failed",
            "secret_missing");

    /** Asks the user for a secret. Called on the thread that needs it, and never twice at once. */
    public interface Prompt {
        /** Empty if the user declines. */
        Optional<String> ask(String name);
    }

    private final Map<String, String> environment;
    private final Keychain keychain;
    private final Secrets secrets;
    private final SecretUsers users;
    private final Map<String, String> held = new ConcurrentHashMap<>();
    private final Map<String, String> answers = new ConcurrentHashMap<>();
    private final Lock asking = new ReentrantLock();
    private volatile Prompt prompt = name -> Optional.empty();

    public Vault(Map<String, String> environment, Keychain keychain, SecretUsers users) {
        this.users = users;
        this.environment = environment;
        this.keychain = keychain;
        this.secrets = new Secrets(environment, this::find);
    }

    /** The environment variable that stands in for an entry, on a machine with no keychain. */
    public static String variableFor(String name) {
        return Secrets.variableFor(name);
    }

    /** If not, a saved secret lasts until the process ends, and is asked for after that. */
    public boolean hasKeychain() {
        return keychain.isAvailable();
    }

    public void askWith(Prompt prompt) {
        this.prompt = prompt;
    }

    /**
     * What to write as {@code fields.hashKey}. The key is made up on first use and kept in the keychain. With no
     * keychain it would be lost, and every hash would change, so the user is then asked for one. A second key would
     * change them too, so none is made while anything shows that there is a first, even one that is out of reach.
     */
    public synchronized String hashKeyReference() {
        String reference = reference(HASH_KEY);
        if (hasKeychain()
                && !answers.containsKey(HASH_KEY)
                && users.of(reference).isEmpty()
                && !holds(reference)) {
            byte[] key = new byte[32];
            new SecureRandom().nextBytes(key);
            keychain.write(HASH_KEY, BaseEncoding.base16().encode(key));
        }
        return reference;
    }

    /** Whether the secret behind a {@code ${keychain:NAME}} can be had without asking. */
    public boolean holds(String reference) {
        String name = nameIn(reference);
        return !environment.getOrDefault(variableFor(name), "").isEmpty()
                || kept(name).isPresent();
    }

    /** @return what to write in a file in the secret's place */
    public String keep(String name, String secret) {
        answers.remove(name);
        if (hasKeychain()) {
            keychain.write(name, secret);
            held.remove(name);
        } else {
            held.put(name, secret);
        }
        return reference(name);
    }

    public void delete(String name) {
        held.remove(name);
        answers.remove(name);
        if (hasKeychain()) {
            keychain.delete(name);
        }
    }

    /** An answer may have been mistyped, so it is asked for again after a failure that it could have caused, and no other. */
    public void forgetAnswersAfter(@Nullable String code) {
        if (TableCode.HASH_KEY_CHANGED.id().equals(code)) {
            answers.keySet().removeIf(this::isHashKey);
        } else if (code != null && REFUSALS.contains(code)) {
            answers.keySet().removeIf(name -> !isHashKey(name));
        }
    }

    public <T> T forgettingRefused(Supplier<T> action) {
        try {
            return action.get();
        } catch (TidemarkException e) {
            forgetAnswersAfter(e.code());
            throw e;
        }
    }

    public Secrets secrets() {
        return secrets;
    }

    public static String reference(String name) {
        return "${keychain:" + name + "}";
    }

    public static String nameIn(String reference) {
        return reference.substring(reference.indexOf(':') + 1, reference.length() - 1);
    }

    private boolean isHashKey(String name) {
        return name.equals(HASH_KEY) || users.hashWith(reference(name));
    }

    private Optional<String> find(String name) {
        Optional<String> kept;
        try {
            kept = kept(name);
        } catch (TidemarkException refusal) {
            // Tidemark made these two, so whoever was asked for one could only make up another.
            boolean typable = !name.equals(HASH_KEY) && !name.endsWith(SIGN_IN_SUFFIX);
            return Optional.of((typable ? ask(name) : Optional.<String>empty()).orElseThrow(() -> refusal));
        }
        // The result of signing in is nothing that a person could type.
        if (kept.isEmpty() && name.endsWith(SIGN_IN_SUFFIX)) {
            throw SecretCode.SECRET_MISSING.needsFix(
                    "No keychain on this machine has the Google sign-in " + name + ".",
                    "Sign in again: in the window, edit the connection under File > Connections. Or use a key file,"
                            + " or set the environment variable " + variableFor(name) + ".");
        }
        return kept.or(() -> ask(name));
    }

    private Optional<String> kept(String name) {
        return Optional.ofNullable(held.get(name)).or(() -> hasKeychain() ? keychain.read(name) : Optional.empty());
    }

    private Optional<String> ask(String name) {
        try {
            asking.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
        try {
            Optional<String> answer = Optional.ofNullable(answers.get(name)).or(() -> prompt.ask(name));
            answer.ifPresent(secret -> answers.put(name, secret));
            return answer;
        } finally {
            asking.unlock();
        }
    }
}
