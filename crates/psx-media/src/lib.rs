//! PlayStation sound and picture codecs.
