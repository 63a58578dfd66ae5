package dev.tidemark.internal.export.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.internal.schema.Masker;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Json;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * A batch can begin at a masked value, and plans are stored and shown. Such edges are encrypted under the hash key,
 * which any machine that may resume the run has. Without that key the source is read as one batch, which has no edges.
 */
public final class BatchSeal {
    private static final String SEALED = "sealed";
    private static final String NONCE = "nonce";
    private static final SecureRandom RANDOM = new SecureRandom();

    private record Part(Map<String, String> values) {}

    private final Masker masker;
    private final Masks.Mask mask;
    private final Events events;

    public BatchSeal(Export export, Masker masker, Events events) {
        this.masker = masker;
        this.mask = Masks.of(export).onEdges();
        this.events = events;
    }

    /** @param split cuts the scan into about that many batches */
    List<Batch> split(int wanted, IntFunction<List<Batch>> split) {
        if (mask == Masks.Mask.EXCLUDED && wanted > 1) {
            events.warn(PlanCode.FEWER_BATCHES.warning(
                    "The source is read in one part, since the edges of several would hold excluded values."
                            + " With a rule under fields.hash, Tidemark can encrypt them and read in parallel."));
            return split.apply(1);
        }
        return seal(split.apply(wanted));
    }

    private List<Batch> seal(List<Batch> batches) {
        return mask != Masks.Mask.HASHED
                ? batches
                : IntStream.range(0, batches.size())
                        .mapToObj(index -> {
                            Batch batch = batches.get(index);
                            byte[] nonce = new byte[12];
                            RANDOM.nextBytes(nonce);
                            byte[] sealed = apply(
                                    Cipher.ENCRYPT_MODE,
                                    nonce,
                                    Json.write(new Part(batch.part())).getBytes(UTF_8));
                            return with(
                                    batch,
                                    "part " + (index + 1) + " of " + batches.size(),
                                    Map.of(
                                            NONCE,
                                            HexFormat.of().formatHex(nonce),
                                            SEALED,
                                            HexFormat.of().formatHex(sealed)));
                        })
                        .toList();
    }

    public Batch open(Batch batch) {
        if (!batch.part().containsKey(SEALED)) {
            return batch;
        }
        byte[] plain = apply(
                Cipher.DECRYPT_MODE,
                HexFormat.of().parseHex(requireNonNull(batch.part().get(NONCE))),
                HexFormat.of().parseHex(batch.part().get(SEALED)));
        return with(
                batch,
                batch.description(),
                Json.read(new String(plain, UTF_8), Part.class).values());
    }

    private byte[] apply(int mode, byte[] nonce, byte[] input) {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(mode, new SecretKeySpec(masker.derivedKey(), "AES"), new GCMParameterSpec(128, nonce));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw CommonCode.STAGING_DAMAGED
                    .needsFix("The staged plan cannot be decrypted with this hashKey.", "Restart the run.", e)
                    .offering(Remedy.RESTART);
        }
    }

    private static Batch with(Batch batch, String description, Map<String, String> part) {
        return new Batch(description, batch.documents(), batch.from(), batch.until(), batch.group(), part);
    }
}
