package dev.tidemark.internal.settings;

import dev.tidemark.internal.secret.Secret;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The settings for runs that nobody watches. The addresses are secrets, because such addresses carry their token.
 *
 * @param paused whether the schedule is set aside for now
 * @param webhook the address that hears of trouble, recovery and news
 * @param heartbeat the address that is called while all is well
 */
public record Unattended(
        @Nullable Schedule schedule,
        boolean paused,
        @Nullable Secret webhook,
        @Nullable Secret heartbeat) {
    public static final Unattended NONE = new Unattended(null, false, null, null);

    /** Empty while it is paused. */
    public Optional<Schedule> activeSchedule() {
        return Optional.ofNullable(paused ? null : schedule);
    }
}
