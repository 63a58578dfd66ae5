package dev.tidemark.internal.export.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import dev.tidemark.api.Code;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Transform;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Words;
import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The user's function, called as the Firebase extension calls it. Safe for several threads. */
public final class TransformFunction {
    private static final int LONGEST_REPLY = 32 << 20;
    private static final String SHAPE =
            "Make it answer {\"data\": [{\"insertId\": ..., \"json\": {\"data\": ...}}]}, as for the Firebase extension.";

    /** It follows no redirect, which could take the bearer elsewhere. */
    private static final Supplier<HttpClient> CLIENT = Suppliers.memoize(
            () -> HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());

    private enum TransformCode implements Code {
        TRANSFORM_FAILED,
        TRANSFORM_IGNORED
    }

    private final Transform settings;
    private final Retries retries;
    private final Secrets secrets;
    private volatile @Nullable String bearer;

    public TransformFunction(Transform settings, Secrets secrets, Retries retries) {
        this.settings = settings;
        this.retries = retries;
        this.secrets = secrets;
    }

    /**
     * @param entries rows of the extension's changelog
     * @return the {@code data} that the function gave to each, in the same order
     */
    List<Value.Struct> apply(List<Value.Struct> entries, Consumer<Warning> warnings) {
        Map<String, Value.Struct> sent = new LinkedHashMap<>();
        List<Value> rows = new ArrayList<>();
        for (Value.Struct entry : entries) {
            String id = Words.digest(JsonValues.text(field(entry, Changelog.DOCUMENT_NAME)), 16) + "-" + rows.size();
            sent.put(id, entry);
            rows.add(new Value.Struct(ImmutableMap.of("insertId", new Value.Text(id), "json", entry)));
        }
        String request = JsonValues.json(new Value.Struct(Map.of("data", new Value.Array(rows))));
        List<Value> answered = rowsOf(retries.call(() -> post(request)));
        Map<String, Value> byId = new HashMap<>();
        answered.forEach(row -> byId.put(JsonValues.text(field(row, "insertId")), field(row, "json")));
        if (answered.size() != sent.size()) {
            throw TransformCode.TRANSFORM_FAILED.needsFix(
                    said("answered " + Words.count(answered.size(), "row") + " to "
                            + Words.count(sent.size(), "document")),
                    "Make it answer one row for each. If it handles only the first, set transform.documents to 1.");
        } else if (!byId.keySet().equals(sent.keySet())) {
            throw TransformCode.TRANSFORM_FAILED.needsFix(said("did not give each row back with its insertId"), SHAPE);
        }
        return sent.entrySet().stream()
                .map(row -> data(row.getValue(), requireNonNull(byId.get(row.getKey())), warnings))
                .toList();
    }

    private Value.Struct data(Value.Struct sent, Value answered, Consumer<Warning> warnings) {
        Value data = field(answered, Changelog.DATA);
        if (!((data instanceof Value.Text text ? parse(text.value()) : data) instanceof Value.Struct object)) {
            throw TransformCode.TRANSFORM_FAILED.needsFix(
                    said("answered no JSON object as the data of "
                            + JsonValues.text(field(sent, Changelog.DOCUMENT_NAME))),
                    SHAPE);
        }
        ((Value.Struct) answered).fields().forEach((name, value) -> {
            if (!name.equals(Changelog.DATA)
                    && !(value instanceof Value.Null)
                    && !JsonValues.text(value).equals(JsonValues.text(field(sent, name)))) {
                warnings.accept(TransformCode.TRANSFORM_IGNORED.warning(
                        said("set " + name + ", which is ignored: only data is taken from its rows")));
            }
        });
        return object;
    }

    private List<Value> rowsOf(String body) {
        Value reply = parse(body);
        for (Value rows : List.of(field(field(reply, "result"), "data"), field(reply, "data"))) {
            if (rows instanceof Value.Array array) {
                return array.items();
            }
        }
        throw TransformCode.TRANSFORM_FAILED.needsFix(
                said("answered no JSON with a list of rows under data or result.data"), SHAPE);
    }

    /** A reply's text stays out of messages, since an error page may repeat the request's headers. */
    private String post(String json) {
        HttpRequest.Builder request = HttpRequest.newBuilder(settings.url())
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json));
        Secret secret = settings.bearer();
        String token = bearer;
        if (secret != null) {
            token = token != null ? token : token(secret);
            request.header("Authorization", "Bearer " + token);
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        AtomicBoolean tooLong = new AtomicBoolean();
        int status = await(CLIENT.get()
                        .sendAsync(
                                request.build(),
                                HttpResponse.BodyHandlers.ofByteArrayConsumer(part -> part.ifPresent(bytes -> {
                                    if (body.size() + bytes.length > LONGEST_REPLY) {
                                        tooLong.set(true);
                                    } else {
                                        body.writeBytes(bytes);
                                    }
                                }))))
                .statusCode();
        if ((status == 401 || status == 403) && secret != null && !token(secret).equals(token)) {
            throw transientFault("refused a token that has since been renewed", null);
        } else if (status / 100 != 2) {
            throw refusal(status);
        } else if (tooLong.get()) {
            throw TransformCode.TRANSFORM_FAILED.needsFix(
                    said("answered more than " + (LONGEST_REPLY >> 20) + " MB"),
                    "Set transform.documents to a lower number.");
        }
        return body.toString(UTF_8);
    }

    /** The request's own time limit would end with the headers, and leave a body that stalls unbounded. */
    private HttpResponse<Void> await(Future<HttpResponse<Void>> call) {
        try {
            return call.get(settings.timeout().toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw transientFault("did not answer within transform.timeout", e);
        } catch (ExecutionException e) {
            Throwable cause = e.getCause();
            if (Throwables.getCausalChain(e).stream().anyMatch(CertificateException.class::isInstance)) {
                throw TransformCode.TRANSFORM_FAILED.needsFix(
                        said("has a certificate that Java does not accept"),
                        "Check the address, or add its authority to Java's trust store.",
                        cause);
            }
            throw transientFault(cause instanceof ConnectException ? "cannot be reached" : "broke off the call", cause);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        } finally {
            call.cancel(true);
        }
    }

    private TidemarkException refusal(int status) {
        String answered = "answered with status " + status;
        if (Retries.isTransientStatus(status)) {
            return transientFault(answered, null);
        }
        return TransformCode.TRANSFORM_FAILED.needsFix(
                said(answered),
                switch (status) {
                    case 401, 403 -> "Set transform.bearer to a token that it accepts.";
                    case 413 -> "Set transform.documents to a lower number.";
                    case 301, 302, 303, 307, 308 -> "Set transform to the address that it redirects to.";
                    default -> "Check the address, and the function's own log.";
                });
    }

    private TidemarkException transientFault(String what, @Nullable Throwable cause) {
        return TransformCode.TRANSFORM_FAILED.failure(
                TidemarkException.Kind.PASSING,
                said(what),
                "See the function's own log, and run the export again; staged work is kept.",
                cause);
    }

    private String said(String what) {
        return "The transform at " + settings.url() + " " + what + ".";
    }

    /** Fetches the secret anew, since a follower outlives tokens. The client's own complaint about a header would quote it. */
    private String token(Secret secret) {
        String token = secrets.reveal(secret).strip().replaceFirst("(?i)^Bearer +", "");
        if (!token.matches("\\p{Graph}+")) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "transform.bearer is empty, or holds a character that a header cannot carry.",
                    "Give it the token alone, on one line.");
        }
        bearer = token;
        return token;
    }

    private static Value parse(String json) {
        try {
            return JsonValues.parse(json);
        } catch (IllegalArgumentException notJson) {
            return Value.NULL;
        }
    }

    private static Value field(Value object, String name) {
        return object instanceof Value.Struct struct ? struct.fields().getOrDefault(name, Value.NULL) : Value.NULL;
    }
}
