package dev.tidemark.internal.connector.google;

import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpContent;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.json.JsonHttpContent;
import com.google.api.client.json.gson.GsonFactory;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Retries;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Google's resumable upload, one chunk in memory at a time. After a fault it asks how much arrived and goes on from there.
 * Nothing comes into being before {@link #finish}.
 *
 * <p>The clients' own writers are of no use after a failed write, unless they retry by themselves, out of sight of {@link
 * Retries}. That of Cloud Storage also quotes the session's address, which is a credential, in its errors.
 */
public final class ResumableUpload extends OutputStream {
    /** A multiple of 256 KiB, as the protocol demands. */
    private static final int CHUNK_BYTES = 2 << 20;

    private static final String BINARY = "application/octet-stream";
    private static final int INCOMPLETE = 308;

    private final GoogleHttp http;
    private final Retries retries;
    private final GenericUrl start;
    private final Object resource;
    private final int taken;

    private byte[] buffer = new byte[0];
    private int buffered;
    private long sent;
    private @Nullable GenericUrl session;
    private boolean offsetUnknown;
    private boolean nameTaken;
    private int finalAttempts;
    private @Nullable TidemarkException failure;

    /**
     * @param resource the object or job that the upload makes
     * @param taken the status with which the service says that this exists already
     */
    public ResumableUpload(GoogleHttp http, Retries retries, GenericUrl start, Object resource, int taken) {
        this.http = http;
        this.retries = retries;
        this.start = start.clone().set("uploadType", "resumable");
        this.resource = resource;
        this.taken = taken;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        requireWhole();
        for (int done = 0; done < length; ) {
            if (buffered == CHUNK_BYTES) {
                send(false, Map.of());
            }
            int step = Math.min(length - done, CHUNK_BYTES - buffered);
            if (buffer.length < buffered + step) {
                buffer = Arrays.copyOf(buffer, sent > 0 ? CHUNK_BYTES : Math.min(CHUNK_BYTES, 2 * (buffered + step)));
            }
            System.arraycopy(bytes, offset + done, buffer, buffered, step);
            buffered += step;
            done += step;
        }
    }

    /** All that was written, if none of it has been sent: that little is cheaper to send in a single request. */
    public Optional<byte[]> unsent() {
        requireWhole();
        return sent == 0 ? Optional.of(Arrays.copyOf(buffer, buffered)) : Optional.empty();
    }

    /** Returns what was made, or nothing if it existed already, which after a lost reply may be this upload's doing. */
    public <T> Optional<T> finish(Map<String, String> headers, Class<T> type) {
        requireWhole();
        return send(true, headers).flatMap(body -> http.call(() -> WholeJson.PARSER.parse(body, type)));
    }

    /** After {@link #finish} failed: only an outright refusal of its first attempt proves that nothing was made. */
    public boolean mayHaveFinished() {
        return finalAttempts > 1 || (failure != null && failure.kind() == TidemarkException.Kind.PASSING);
    }

    private record Progress(int status, long stored, String body) {
        boolean lost() {
            return status == 404 || status == 410;
        }
    }

    /** Bytes are missing after a failed write, so nothing that follows may succeed. */
    private void requireWhole() {
        if (failure != null) {
            throw new TidemarkException(
                    failure.kind(), failure.code(), failure.problem(), failure.remedy(), failure.remedies(), failure);
        }
    }

    private Optional<String> send(boolean last, Map<String, String> headers) {
        try {
            Optional<Progress> progress = nameTaken ? Optional.empty() : retries.call(() -> attempt(last, headers));
            if (progress.isPresent() && progress.get().lost()) {
                throw CommonCode.SERVICE_ERROR.transientFailure("Google dropped an upload that was under way.", null);
            }
            nameTaken = progress.isEmpty();
            sent += buffered;
            buffered = 0;
            // A request that timed out may still be reading the old buffer.
            buffer = new byte[0];
            return progress.map(Progress::body);
        } catch (TidemarkException e) {
            failure = e;
            throw e;
        }
    }

    private Optional<Progress> attempt(boolean last, Map<String, String> headers) {
        GenericUrl url = session == null ? http.call(this::begin, taken).orElse(null) : session;
        if (url == null) {
            return Optional.empty();
        }
        session = url;
        finalAttempts += last ? 1 : 0;
        long end = sent + buffered;
        boolean ask = offsetUnknown;
        offsetUnknown = true;
        Optional<Progress> progress =
                ask ? put(url, end, false, Map.of()) : Optional.of(new Progress(INCOMPLETE, sent, ""));
        while (progress.isPresent()
                && progress.get().status() == INCOMPLETE
                && (last || progress.get().stored() < end)) {
            long from = progress.get().stored();
            if (from < sent || from > end) {
                return Optional.of(new Progress(410, 0, ""));
            }
            progress = put(url, from, last, headers);
            if (progress.isPresent()
                    && progress.get().status() == INCOMPLETE
                    && progress.get().stored() <= from) {
                throw CommonCode.SERVICE_ERROR.transientFailure("Google took none of an upload's bytes.", null);
            }
        }
        offsetUnknown = false;
        if (progress.isPresent() && progress.get().lost() && sent == 0) {
            session = null;
            throw CommonCode.SERVICE_ERROR.transientFailure("Google dropped an upload that had just begun.", null);
        }
        return progress;
    }

    private GenericUrl begin() throws IOException {
        HttpRequest request = request("POST", start, new JsonHttpContent(GsonFactory.getDefaultInstance(), resource));
        request.getHeaders().set("X-Upload-Content-Type", BINARY);
        HttpResponse response = request.execute();
        response.ignore();
        String location = response.getHeaders().getLocation();
        if (location == null) {
            throw new IOException("The reply names no upload session");
        }
        return new GenericUrl(location);
    }

    /** Sends the buffer from this position in the upload on. With no bytes left and more to come, it only asks. */
    private Optional<Progress> put(GenericUrl url, long from, boolean last, Map<String, String> headers) {
        long end = sent + buffered;
        ByteArrayContent content = new ByteArrayContent(BINARY, buffer, (int) (from - sent), (int) (end - from));
        String range = "bytes " + (from == end ? "*" : from + "-" + (end - 1)) + "/" + (last ? end : "*");
        return http.call(
                () -> {
                    HttpRequest request = request("PUT", url, content);
                    request.getHeaders().setContentRange(range).putAll(headers);
                    return progress(request.setFollowRedirects(false)
                            .setThrowExceptionOnExecuteError(false)
                            .execute());
                },
                taken);
    }

    private HttpRequest request(String method, GenericUrl url, HttpContent content) throws IOException {
        return GoogleHttp.TRANSPORT.createRequestFactory(http).buildRequest(method, url, content);
    }

    private static Progress progress(HttpResponse response) throws IOException {
        String range = response.getHeaders().getRange();
        long stored = range == null ? 0 : Long.parseLong(range.substring(range.indexOf('-') + 1)) + 1;
        Progress progress = new Progress(response.getStatusCode(), stored, response.parseAsString());
        if (!response.isSuccessStatusCode() && progress.status() != INCOMPLETE && !progress.lost()) {
            throw new HttpResponseException.Builder(progress.status(), null, response.getHeaders())
                    .setContent(progress.body())
                    .build();
        }
        return progress;
    }
}
