package dev.tidemark.internal.follow;

import dev.tidemark.api.Code;

/** What a follower can meet. */
public enum FollowCode implements Code {
    CANNOT_FOLLOW,
    FOLLOWER_REPLACED,
    FLUSH_OVERTAKEN,
    AFTER_NOT_RUN,
    STARTED_OVER,
    CHANGES_MISSED,
    CHANGELOG_SHARED,
    REPAIRED
}
