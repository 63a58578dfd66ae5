package dev.tidemark.workbench.members;

import dev.tidemark.api.Code;

public enum MemberCode implements Code {
    /** A new collection gets a table. */
    MEMBER_ADDED,
    /** A new collection waits for consent. */
    MEMBER_HELD,
    MEMBER_EMPTY,
    MEMBER_VANISHED,
    MEMBER_RETURNED,
    /** Two members would have the same name, table or view. */
    MEMBER_COLLIDES,
    /** A member has a field that looks like a cursor, but cannot use it. */
    MEMBER_WITHOUT_CURSOR,
    /** An override or an item of {@code except} fits no collection. */
    RULE_UNMATCHED,
    NO_MEMBERS,
    TOO_MANY_MEMBERS,
    ROSTER_DAMAGED,
    /** Other machines kept changing the roster. */
    ROSTER_BUSY
}
