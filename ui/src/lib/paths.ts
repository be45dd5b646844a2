/** The last part of a path, whichever system's separators it has. */
export const fileName = (path: string) => path.split(/[\\/]/).findLast(Boolean) ?? path

/** What comes before the file's name. */
export const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf(fileName(path)) - 1))
