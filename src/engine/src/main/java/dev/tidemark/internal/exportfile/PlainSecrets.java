package dev.tidemark.internal.exportfile;

import dev.tidemark.api.Warning;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.key.GoogleKeys;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
import java.util.stream.Stream;

/** Finds the secrets that a file holds itself, where it should refer to them. */
final class PlainSecrets {
    private PlainSecrets() {}

    /** A warning for each. */
    static Stream<Warning> in(Section section, Keys keys) {
        return keys.all().stream().filter(section::has).flatMap(key -> in(section.setting(key), key.syntax()));
    }

    private static Stream<Warning> in(Setting setting, Syntax<?> syntax) {
        if (syntax.kind() == Syntax.Kind.SECTION) {
            return in(syntax.members().open(setting), syntax.members());
        }
        boolean plain =
                switch (syntax.kind()) {
                    case SECRET, PASSWORD -> setting.secret().origin() == Secret.Origin.LITERAL;
                    case GOOGLE_LOGIN -> GoogleKeys.holdsKey(setting.raw());
                    default -> false;
                };
        return plain
                ? Stream.of(ExportFileCode.PLAIN_TEXT_SECRET.warning(setting.name()
                        + " is written in plain text. Write ${env:NAME}, ${file:PATH} or ${keychain:NAME} instead."))
                : Stream.empty();
    }
}
