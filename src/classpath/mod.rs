//! Classes out of directories, archives and JDK images.
