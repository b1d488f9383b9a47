// The library's module, whose `_fsm_...` functions are those of <fsm/fsm.h>. A 64-bit integer is a
// BigInt, and a pointer is an offset into its memory.
import createModule from "./libfsm.mjs";

export const fsm = await createModule();

const FSM_NONE = -1;

/**
 * Throws for an error status.
 * @param {number} result
 */
export function check(result) {
  if (result < FSM_NONE) throw new Error(fsm.UTF8ToString(fsm._fsm_last_error()));
  return result;
}

/** Views of the memory die when it grows, so get a new one after each call. */
export const memory = () => new DataView(fsm.HEAPU8.buffer);

/** Memory and callbacks for the arguments of some calls. */
export class Scratch {
  /** @type {(() => void)[]} */
  #undo = [];

  /**
   * Frees all when `use` is done.
   * @template T
   * @param {(scratch: Scratch) => T} use
   */
  static with(use) {
    const scratch = new Scratch();
    try {
      return use(scratch);
    } finally {
      for (const undo of scratch.#undo) undo();
    }
  }

  /** @param {number} size */
  bytes(size) {
    return this.#own(fsm._malloc(size));
  }

  /** @param {string} text */
  text(text) {
    return this.#own(fsm.stringToNewUTF8(text));
  }

  /**
   * A struct that begins with its size, and whose other fields have 32 bits each.
   * @param {number[]} fields
   */
  options(...fields) {
    const words = [4 * (fields.length + 1), ...fields];
    const address = this.bytes(4 * words.length);
    words.forEach((word, i) => memory().setUint32(address + 4 * i, word, true));
    return address;
  }

  /**
   * A callback that gets `user` and one pointer.
   * @param {(pointer: number) => void} hear
   */
  hook(hear) {
    /** @type {(user: number, pointer: number) => number} */
    const call = (_user, pointer) => (hear(pointer), 0);
    const index = fsm.addFunction(call, "iii");
    this.#undo.push(() => fsm.removeFunction(index));
    return index;
  }

  /** @param {number} address */
  #own(address) {
    if (address === 0) throw new Error("out of memory");
    this.#undo.push(() => fsm._free(address));
    return address;
  }
}
