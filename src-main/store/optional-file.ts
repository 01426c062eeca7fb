/** Returns undefined if `access` throws. For files that may be missing or unwritable, and that no job depends on. */
export function ignoreFileError<Value>(access: () => Value): Value | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}
