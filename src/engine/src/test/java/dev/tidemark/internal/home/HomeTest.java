package dev.tidemark.internal.home;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HomeTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            Linux,      LOCALAPPDATA,  /data, /me/.local/share/tidemark
            Linux,      XDG_DATA_HOME, /data, /data/tidemark
            Linux,      XDG_DATA_HOME, data,  /me/.local/share/tidemark
            Mac OS X,   XDG_DATA_HOME, /data, /me/Library/Application Support/dev.Tidemark
            Windows 11, LOCALAPPDATA,  /data, /data/Tidemark/data
            Windows 11, XDG_DATA_HOME, /data, /me/AppData/Local/Tidemark/data
            """)
    void isInTheSystemsUsualPlace(String system, String variable, String value, Path expected) {
        assertThat(Home.usual(Map.of(variable, value), system, Path.of("/me"))).isEqualTo(expected);
    }

    @Test
    void takesATildeThatNoShellExpanded() {
        assertThat(Home.find(Map.of("TIDEMARK_HOME", "~/tide")).folder())
                .isEqualTo(Path.of(System.getProperty("user.home"), "tide"));
    }
}
