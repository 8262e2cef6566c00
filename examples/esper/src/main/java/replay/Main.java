package replay;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Replays files of events through EPL modules, and prints the complex events. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        if (arguments.length == 0 || arguments.length % 2 != 0) {
            System.err.println("usage: java -jar replay.jar MODULE EVENTS [MODULE EVENTS]...");
            System.exit(2);
        }
        var out = new PrintStream(new BufferedOutputStream(System.out), false, StandardCharsets.UTF_8);
        boolean failed = false;
        for (int i = 0; i < arguments.length; i += 2) {
            if (arguments.length > 2) {
                out.println("==> " + arguments[i] + " <==");
            }
            failed |= !replay(Path.of(arguments[i]), Path.of(arguments[i + 1]), out);
            out.flush();
        }
        System.exit(failed ? 1 : 0);
    }

    /** The module is deployed at the time of the first line, and the clock stops at the last. */
    private static boolean replay(Path module, Path events, PrintStream out) {
        String place = module.toString();
        try (var engine = new Engine(module, (time, name, event) -> out.println(EventLine.format(time, name, event)));
                BufferedReader lines = Files.newBufferedReader(events)) {
            int number = 0;
            for (String text; (text = lines.readLine()) != null; ) {
                place = events + ":" + ++number;
                if (!text.isBlank()) {
                    engine.accept(EventLine.parse(text));
                }
            }
            return true;
        } catch (NoSuchFileException fault) {
            System.err.println(fault.getFile() + ": error: there is no such file");
        } catch (Exception fault) {
            System.err.println(place + ": error: " + fault.getMessage());
        }
        return false;
    }
}
