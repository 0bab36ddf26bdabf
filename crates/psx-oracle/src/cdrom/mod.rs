//! The CD-ROM drive.
