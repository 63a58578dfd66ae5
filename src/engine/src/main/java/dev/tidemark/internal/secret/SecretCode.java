package dev.tidemark.internal.secret;

import dev.tidemark.api.Code;

public enum SecretCode implements Code {
    /** The variable, file or keychain entry that a setting refers to is not there. */
    SECRET_MISSING,
    /** The keychain is locked, or access to it was refused. */
    KEYCHAIN_LOCKED,
    NO_KEYCHAIN
}
