package dev.tidemark.internal.deploy;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.InetAddresses;
import dev.tidemark.internal.exportfile.ConnectionsReader;
import dev.tidemark.internal.exportfile.FileKeys;
import dev.tidemark.internal.exportfile.SetKeys;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.support.TextFiles;
import java.net.InetAddress;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The addresses in a deployment's settings, judged by their spelling alone. No name is looked up. */
final class Endpoints {
    private static final Pattern URL = Pattern.compile("(?i)[a-z]+://(?:\\[([^]]+)]|([^/:]+)).*");
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?:\\[([^]]+)]|([^/:]+)):\\d+/?");

    private final Set<String> privateHosts = new TreeSet<>();

    /** Refuses an address of this machine, which in a container is the container's own. */
    void check(Workload.Part part, Map<String, String> environment) {
        Setting root = Setting.parse(TextFiles.read(part.file()), part.file(), environment)
                .orElseThrow();
        ConnectionsReader connections = new ConnectionsReader(part.connections(), environment);
        Keys keys = FileKeys.of(part.job());
        check(root, keys, connections);
        new Section(root)
                .written(SetKeys.OVERRIDES).stream()
                        .flatMap(overrides -> overrides.entries().values().stream())
                        .filter(Setting::isMap)
                        .forEach(override -> check(override, keys, connections));
    }

    /** Those that no public network leads to. */
    Set<String> privateHosts() {
        return privateHosts;
    }

    private void check(Setting map, Keys keys, ConnectionsReader connections) {
        Section section = connections.resolve(map);
        for (Map.Entry<String, Setting> entry : section.entries().entrySet()) {
            Setting setting = entry.getValue();
            Syntax<?> syntax = PortableHome.syntax(keys, entry.getKey());
            if (syntax.kind() == Syntax.Kind.SECTION && setting.isMap()) {
                check(setting, syntax.members(), connections);
            } else if (syntax.kind() == Syntax.Kind.TEXT || syntax.kind() == Syntax.Kind.SECTION) {
                setting.items().stream()
                        .filter(item -> !item.isMap() && !item.isList())
                        .forEach(this::check);
            }
        }
    }

    private void check(Setting setting) {
        String text = Secret.VARIABLE
                .matcher(setting.raw())
                .replaceAll(name -> Matcher.quoteReplacement(setting.environment(name.group(1))))
                .strip();
        String host = Stream.of(URL.matcher(text), HOST_AND_PORT.matcher(text))
                .filter(Matcher::matches)
                .map(address ->
                        requireNonNullElse(address.group(1), address.group(2)).toLowerCase(Locale.ROOT))
                .findFirst()
                .orElse("");
        Optional<InetAddress> number =
                Optional.of(host).filter(InetAddresses::isInetAddress).map(InetAddresses::forString);
        if (host.matches("(.*\\.)?localhost\\.?")
                || number.filter(ip -> ip.isLoopbackAddress() || ip.isAnyLocalAddress())
                        .isPresent()) {
            throw DeployCode.NOT_DEPLOYABLE.needsFix(
                    setting.place() + ": " + setting.name() + " is at " + host
                            + ", which in a container is the container itself.",
                    "Write the address that the server has on the network.");
        } else if (host.endsWith(".internal")
                || number.filter(InetAddress::isSiteLocalAddress).isPresent()) {
            privateHosts.add(host);
        }
    }
}
