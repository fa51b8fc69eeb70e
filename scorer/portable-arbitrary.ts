interface Generated<T> {
  readonly hasToBeCloned: boolean;
  readonly value: T;
  readonly value_: T;
  readonly context: unknown;
}

/**
 * An arbitrary that fast-check 4 and 5 both take for their own. A user's copy is not ours, and its classes have private
 * members, so this type names none of them.
 */
export interface PortableArbitrary<T> {
  generate(random: { nextInt(min: number, max: number): number }, biasFactor: number | undefined): Generated<T>;
  canShrinkWithoutContext(value: unknown): value is T;
  /** For fast-check to call. Only `never` fits both the stream of version 4 and the iterator of version 5. */
  shrink(value: T, context: unknown): never;
  filter<U extends T>(refinement: (value: T) => value is U): PortableArbitrary<U>;
  filter(predicate: (value: T) => boolean): PortableArbitrary<T>;
  map<U>(mapper: (value: T) => U, unmapper?: (possiblyU: unknown) => T): PortableArbitrary<U>;
  chain<U>(
    chainer: (value: T) => { generate(random: never, biasFactor: undefined): Generated<U> },
  ): PortableArbitrary<U>;
}
