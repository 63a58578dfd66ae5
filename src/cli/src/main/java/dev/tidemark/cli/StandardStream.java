package dev.tidemark.cli;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import org.jline.nativ.CLibrary;
import org.jline.nativ.Kernel32;

/** Java knows only whether both input and output are a terminal, so the system is asked about each stream. */
enum StandardStream {
    OUT,
    ERR;

    private static final int USUAL_COLUMNS = 80;
    private static final int UTF_8_CODE_PAGE = 65_001;
    private static final int ESCAPE_SEQUENCES = 0x4;

    OutputStream open() {
        return new FileOutputStream(this == OUT ? FileDescriptor.out : FileDescriptor.err);
    }

    /** Makes a terminal ready for UTF-8 and escape sequences, and returns its width. Anything else has a width of 0. */
    int prepare() {
        // The launcher's shell knows this for nothing, and the native library takes a tenth of a second to load.
        if (Boolean.getBoolean("tidemark.piped")) {
            return 0;
        }
        try {
            return File.separatorChar == '\\' ? prepareConsole() : terminalColumns();
        } catch (LinkageError e) {
            // The native library needs a temporary folder that it can run from. Plain output needs none.
            return 0;
        }
    }

    private int terminalColumns() {
        int descriptor = this == OUT ? 1 : 2;
        if (CLibrary.isatty(descriptor) != 1) {
            return 0;
        }
        int columns = CLibrary.getTerminalWidth(descriptor);
        return columns > 0 ? columns : USUAL_COLUMNS;
    }

    private int prepareConsole() {
        long console = Kernel32.GetStdHandle(this == OUT ? Kernel32.STD_OUTPUT_HANDLE : Kernel32.STD_ERROR_HANDLE);
        int[] mode = new int[1];
        if (Kernel32.GetConsoleMode(console, mode) == 0) {
            return 0;
        }
        useUtf8();
        Kernel32.CONSOLE_SCREEN_BUFFER_INFO screen = new Kernel32.CONSOLE_SCREEN_BUFFER_INFO();
        boolean capable = Kernel32.SetConsoleMode(console, mode[0] | ESCAPE_SEQUENCES) != 0
                && Kernel32.GetConsoleScreenBufferInfo(console, screen) != 0;
        return capable ? screen.windowWidth() : 0;
    }

    private static void useUtf8() {
        int codePage = Kernel32.GetConsoleOutputCP();
        if (codePage != UTF_8_CODE_PAGE) {
            Kernel32.SetConsoleOutputCP(UTF_8_CODE_PAGE);
            // The console belongs to the shell, and outlives this process.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> Kernel32.SetConsoleOutputCP(codePage)));
        }
    }
}
