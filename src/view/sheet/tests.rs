//! Sheets of tiny scenes, read back pixel by pixel.
