package dev.tidemark.cli;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.command.Surroundings;
import dev.tidemark.cli.command.TerminalCode;
import dev.tidemark.desktop.Desktop;
import java.util.Map;

/** The real window. JavaFX is loaded only when it opens. */
record DesktopWindow(Map<String, String> environment) implements Surroundings.Window {
    @Override
    public boolean hasDisplay() {
        return System.getProperty("os.name").matches("(Mac|Windows).*")
                ? !environment.containsKey("SSH_CONNECTION")
                : !environment.getOrDefault("DISPLAY", "").isBlank();
    }

    @Override
    public void open(boolean demo) {
        try {
            Desktop.open(demo);
        } catch (RuntimeException | LinkageError e) {
            if (e.getCause() instanceof InterruptedException) {
                throw TidemarkException.stopped();
            }
            throw TerminalCode.NO_DISPLAY.needsFix(
                    "The window could not be opened.",
                    "On Linux it needs a working DISPLAY and GTK 3; --debug tells more. For the commands, see: tidemark --help",
                    e);
        }
    }
}
