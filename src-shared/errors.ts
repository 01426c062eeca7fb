/** A failure that the user can act on. Its message is shown as it is, so it names the file and the cause. */
export class UserError extends Error {
  override name = 'UserError';
  /** Advice that names a flag or a command. Only the command line shows it. */
  readonly hint?: string;

  constructor(message: string, options: ErrorOptions & { hint?: string } = {}) {
    super(message, options);
    this.hint = options.hint;
  }
}

const FILE_ERROR_REASONS: Record<string, string> = {
  ENOTDIR: 'its folder does not exist',
  EEXIST: 'a file of that name is in the way',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk is full',
  EFBIG: 'the file is too large for the disk',
  EBUSY: 'another program is using it',
  ENAMETOOLONG: 'the name is too long',
  ELOOP: 'it is a link that leads to itself',
  EIO: 'the disk failed',
};
const REASONS_BY_ACTION: Record<'read' | 'write', Record<string, string>> = {
  read: { ...FILE_ERROR_REASONS, ENOENT: 'there is no such file' },
  write: { ...FILE_ERROR_REASONS, ENOENT: 'its folder does not exist', EACCES: 'the file or its folder is read-only' },
};

/** Converts a file system error to a UserError. Any other error is returned unchanged. */
export function explainFileError(error: unknown, action: 'read' | 'write', path: string): unknown {
  const reason = REASONS_BY_ACTION[action][(error as { code?: string } | undefined)?.code ?? ''];
  return reason ? new UserError(`Cannot ${action} ${path}: ${reason}.`, { cause: error }) : error;
}
