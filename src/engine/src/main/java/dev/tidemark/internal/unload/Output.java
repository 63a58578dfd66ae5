package dev.tidemark.internal.unload;

import com.google.common.collect.Sets;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.support.Workers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The rules by which one run changes a folder, so that {@value #SUCCESS} never stands beside files of an unfinished or
 * replaced unload.
 *
 * <p>A run first leaves a claim, and all its files carry its id. Writing the manifest is what makes them the folder's
 * content. Whatever happened, the claim and the manifest together tell which files have to go, so one step tidies up
 * after success, after failure, and after a run that was killed. A run holds the folder while its claim is the only
 * one: of two at once, the later takes over.
 */
final class Output {
    static final String SUCCESS = "_SUCCESS";

    private static final String CLAIM_START = "_unfinished-";
    private static final String RUN = "\\d{8}_\\d{6}_\\p{XDigit}{8}";
    private static final Pattern CLAIM = Pattern.compile(CLAIM_START + "(" + RUN + ")\\.json");
    private static final Pattern DATA_FILE = Pattern.compile(prefix(RUN) + "[\\w.-]+");
    private static final int DELETES_AT_ONCE = 8;

    private final Store folder;
    private final String address;
    private final String run;

    Output(Store folder, String address, String run) {
        this.folder = folder;
        this.address = address;
        this.run = run;
    }

    /** What the names of a run's data files start with. */
    static String prefix(String run) {
        return "part-" + run + "-";
    }

    static boolean isDataFile(String name) {
        return DATA_FILE.matcher(name).matches();
    }

    /** Refuses a folder that the mode does not allow, and returns a warning if files of others will stay in it. */
    Optional<Warning> inspect(Unload.Mode mode) {
        List<String> names = folder.listTop("");
        List<String> claims = claims(names);
        // A damaged claim is refused before anything is written.
        claims.forEach(this::replacedBy);
        Optional<UnloadManifest> earlier = manifest();
        Set<String> known = earlier.map(UnloadManifest::names).orElse(Set.of());
        long others = names.stream()
                .filter(name -> !name.startsWith("_") && !name.startsWith(".") && !known.contains(name))
                .filter(name -> claims.stream().noneMatch(claim -> name.startsWith(prefix(claim))))
                .count();
        if (earlier.isEmpty() && names.contains(SUCCESS)) {
            throw UnloadCode.FOREIGN_OUTPUT.needsFix(
                    address + " holds the output of another tool, which Tidemark never removes.",
                    "Empty the folder, or set uri to another one.");
        }
        if (isFinished(names, earlier) && mode == Unload.Mode.FAIL) {
            throw UnloadCode.EARLIER_UNLOAD
                    .needsFix(
                            "An earlier unload is in " + address + ".",
                            "Set mode: replace in the destination, or set uri to another folder, for example with {date}.")
                    .offering(Remedy.set("destination.mode", "replace"));
        }
        return others == 0
                ? Optional.empty()
                : Optional.of(
                        UnloadCode.OTHER_FILES.warning(
                                address + " holds " + Words.count(others, "file")
                                        + " that no manifest names. Tidemark leaves those, and whoever reads the whole folder gets them too."));
    }

    boolean isFinished() {
        return isFinished(folder.listTop("_"), manifest());
    }

    private static boolean isFinished(List<String> names, Optional<UnloadManifest> manifest) {
        return names.contains(SUCCESS)
                || manifest.filter(found -> !claims(names).contains(found.runId()))
                        .isPresent();
    }

    /** Takes the folder, and removes what unfinished runs have left in it. */
    void claim() {
        folder.put(claimName(run), Json.write(Claim.replacing(publishedNames())));
        for (String other : claims()) {
            if (!other.equals(run)) {
                tidy(other, replacedBy(other));
                folder.delete(claimName(other));
            }
        }
    }

    Optional<String> marker() {
        return folder.get(SUCCESS);
    }

    /** Comes before the first new file. */
    void removeMarker() {
        requireHeld();
        folder.delete(SUCCESS);
    }

    /** Lets other processes add files, until the run tidies up. They ask after each, so the marker is only a name. */
    void openToExecutors() {
        folder.put(openMarkerName(run), "");
    }

    /** Whether a file that is finished now will still be seen by the run, which then names or removes it. */
    boolean takesFiles() {
        List<String> names = folder.listTop(CLAIM_START);
        return claims(names).equals(List.of(run)) && names.contains(openMarkerName(run));
    }

    void publish(UnloadManifest manifest) {
        // Another run may have published just before this one's claim arrived.
        Set<String> replaced = Sets.union(replacedBy(run), publishedNames());
        requireWhole(manifest);
        folder.put(UnloadManifest.NAME, manifest.json());
        // Whoever claims the folder after this look finds the manifest, and keeps its files.
        requirePublished(manifest);
        remove(run, manifest.names(), replaced);
        requirePublished(manifest);
        folder.put(SUCCESS, "");
        // Whoever claims the folder after this look finds the marker, and removes it before writing.
        requireHeld();
    }

    void release() {
        folder.delete(claimName(run));
    }

    /**
     * Leaves the folder as the run found it. If the manifest was written already, the new files stay, without a marker,
     * and the claim lets the next run replace them in either mode.
     *
     * @param marker what the run removed, if anything
     */
    void withdraw(Optional<String> marker) {
        if (isPublished()) {
            folder.delete(SUCCESS);
            // A run that took over may be removing the new files, so the earlier ones are left to it.
            tidy(run, isHeld() ? replacedBy(run) : Set.of());
            return;
        }
        tidy(run, Set.of());
        if (marker.isPresent() && isHeld()) {
            folder.put(SUCCESS, marker.get());
        }
        if (claims().contains(run)) {
            release();
        }
    }

    void requireHeld() {
        if (!isHeld()) {
            throw takenOver();
        }
    }

    private void requireWhole(UnloadManifest manifest) {
        boolean whole = isWhole(manifest);
        requireHeld();
        if (!whole) {
            throw UnloadCode.FILES_GONE.needsFix(
                    "Files that this run wrote are gone from " + address + ".",
                    "Let nothing else delete files there, and run the unload again.");
        }
    }

    private void requirePublished(UnloadManifest manifest) {
        requireWhole(manifest);
        if (!isPublished()) {
            throw takenOver();
        }
    }

    private TidemarkException takenOver() {
        return UnloadCode.FOLDER_TAKEN_OVER.failure(
                TidemarkException.Kind.SUPERSEDED,
                "Another unload has taken over " + address + ".",
                "Let only one at a time write to a folder.",
                null);
    }

    /** @param replaced these go only if the run's manifest and all its files are there */
    private void tidy(String claimed, Set<String> replaced) {
        Optional<UnloadManifest> published =
                manifest().filter(found -> found.runId().equals(claimed));
        remove(
                claimed,
                published.map(UnloadManifest::names).orElse(Set.of()),
                published.filter(this::isWhole).isPresent() ? replaced : Set.of());
    }

    private void remove(String claimed, Set<String> kept, Set<String> replaced) {
        // From here on, other processes remove the files that they finish.
        folder.listTop(openMarkerName(claimed)).forEach(folder::delete);
        folder.abandon(prefix(claimed));
        List<String> outdated = folder.listTop("").stream()
                .filter(name -> (name.startsWith(prefix(claimed)) || replaced.contains(name)) && !kept.contains(name))
                .toList();
        Workers.map("delete", DELETES_AT_ONCE, outdated, name -> {
            folder.delete(name);
            return name;
        });
    }

    private Set<String> replacedBy(String claimed) {
        return folder.get(claimName(claimed))
                .map(json -> Claim.read(json, claimed, claimName(claimed) + " in " + address)
                        .replaces())
                .orElse(Set.of());
    }

    private Set<String> publishedNames() {
        return manifest().map(UnloadManifest::names).orElse(Set.of());
    }

    private boolean isWhole(UnloadManifest manifest) {
        return Set.copyOf(folder.listTop(prefix(manifest.runId()))).containsAll(manifest.names());
    }

    private boolean isHeld() {
        return claims().equals(List.of(run));
    }

    private boolean isPublished() {
        return manifest().filter(found -> found.runId().equals(run)).isPresent();
    }

    private Optional<UnloadManifest> manifest() {
        return folder.get(UnloadManifest.NAME)
                .map(json -> UnloadManifest.read(json, UnloadManifest.NAME + " in " + address));
    }

    private List<String> claims() {
        return claims(folder.listTop(CLAIM_START));
    }

    private static List<String> claims(List<String> names) {
        return names.stream()
                .map(CLAIM::matcher)
                .filter(Matcher::matches)
                .map(claim -> claim.group(1))
                .toList();
    }

    private static String openMarkerName(String run) {
        return CLAIM_START + run + ".open";
    }

    private static String claimName(String run) {
        return CLAIM_START + run + ".json";
    }
}
