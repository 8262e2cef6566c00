import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Java's side of compare-regexps, which describes the lines that it reads and writes. */
public final class Matches {
    private static String decode(String hex) {
        return new String(HexFormat.of().parseHex(hex), StandardCharsets.UTF_8);
    }

    private static String answer(String[] words) {
        Pattern pattern;
        try {
            pattern = Pattern.compile(decode(words[0]));
        } catch (PatternSyntaxException refusal) {
            return "refused";
        }
        StringBuilder answers = new StringBuilder();
        for (int i = 1; i < words.length; i++) {
            try {
                answers.append(pattern.matcher(decode(words[i])).matches() ? '1' : '0');
            } catch (RuntimeException failure) {
                answers.append('!');
            }
        }
        return answers.toString();
    }

    public static void main(String[] arguments) {
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII))
                .lines()
                .forEach(line -> System.out.println(answer(line.split(" ", -1))));
    }
}
