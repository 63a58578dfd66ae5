package dev.tidemark.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PhraseTest {
    private static final int AT = 3;

    @Test
    void aCopyOfAnyLengthIsFoundUntilOneOfItsOwnBytesChanges() {
        Random random = new Random(1);
        for (int length = 0; length <= 3 * Phrase.SHORT; length++) {
            byte[] bytes = new byte[length];
            byte[] text = new byte[AT + length + Phrase.SHORT];
            random.nextBytes(bytes);
            random.nextBytes(text);
            Phrase phrase = new Phrase(bytes);

            phrase.copyTo(text, AT);

            assertThat(Arrays.copyOfRange(text, AT, AT + length)).isEqualTo(bytes);
            for (int changed = 0; changed < text.length; changed++) {
                byte[] other = text.clone();
                other[changed] ^= (byte) (1 << random.nextInt(Byte.SIZE));
                assertThat(phrase.standsIn(other, AT))
                        .as("byte %d around %d", changed, length)
                        .isEqualTo(changed < AT || changed >= AT + length);
            }
        }
    }

    @Test
    void aLongPhraseIsNotFoundInATextThatEndsWithinIt() {
        assertThat(new Phrase(new byte[2 * Phrase.SHORT]).standsIn(new byte[Phrase.SHORT + 1], 0))
                .isFalse();
    }
}
