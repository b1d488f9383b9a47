// The part of the built module that this page uses, for the type checker.

interface Module {
  HEAPU8: Uint8Array;
  UTF8ToString(address: number): string;
  stringToNewUTF8(text: string): number;
  addFunction(call: (...args: number[]) => number, signature: string): number;
  removeFunction(index: number): void;
  _malloc(size: number): number;
  _free(address: number): void;
  [name: `_fsm_${string}`]: (...args: (number | bigint)[]) => number;
}

export default function createModule(): Promise<Module>;
