//! What a port needs to be compared with its original, frame by frame.
