/** Thrown by a tool to tell the model what went wrong. Any other exception stays the caller's. */
export class ToolError extends Error {
  override name = "ToolError";
  /** Each generated folder has its own copy of the class, so it is known by this. */
  readonly isForTheModel = true;

  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    // Compiled to ES5, a subclass of Error loses its prototype.
    Object.setPrototypeOf(this, new.target.prototype);
  }
}

export function isToolError(error: unknown): error is ToolError {
  return (error as Partial<ToolError> | undefined)?.isForTheModel === true;
}
