// Protocol Buffers, coded by the schemas that wwm-netproto's generator writes.

/** @typedef {[number, string, string | (() => any), string?]} Field Number, name, type and label. */
/**
 * @template T
 * @typedef {{fields: Field[], type?: T}} Schema
 */

const MAX_DEPTH = 100;
/** The most items in one message, nested ones included: two bytes must not become a whole object without end. */
const MAX_ITEMS = 1 << 20;
const VARINT = 0;
const FIXED64 = 1;
const DELIMITED = 2;
const FIXED32 = 5;

/** The `DataView` accessor of each fixed-width type. @type {Record<string, string>} */
const FIXED = {
  float: "Float32",
  fixed32: "Uint32",
  sfixed32: "Int32",
  double: "Float64",
  fixed64: "BigUint64",
  sfixed64: "BigInt64",
};

/** @param {Field[2]} type */
function wireType(type) {
  if (typeof type === "function" || type === "string" || type === "bytes") return DELIMITED;
  if (type in FIXED) return FIXED[type].endsWith("32") ? FIXED32 : FIXED64;
  return VARINT;
}

/** @param {Field} field */
function defaultValue([, , type, label]) {
  if (label) return label === "repeated" ? [] : undefined;
  if (type === "bytes") return new Uint8Array();
  if (type === "string") return "";
  if (type === "bool") return false;
  return String(type).endsWith("64") ? 0n : 0;
}

/** @param {number[]} out @param {number | bigint} value */
function writeVarint(out, value) {
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) out.push(Number(rest & 127n) | 128);
  out.push(Number(rest));
}

/** @param {number[]} out @param {Field[2]} type @param {any} value */
function writeValue(out, type, value) {
  if (typeof type === "function") return writeValue(out, "bytes", encode(type(), value));
  if (type === "string") return writeValue(out, "bytes", new TextEncoder().encode(value));
  if (type === "bytes") {
    writeVarint(out, value.length);
    for (const byte of value) out.push(byte);
  } else if (type in FIXED) {
    const bytes = new Uint8Array(wireType(type) === FIXED32 ? 4 : 8);
    /** @type {any} */ (new DataView(bytes.buffer))[`set${FIXED[type]}`](0, value, true);
    out.push(...bytes);
  } else {
    const number = BigInt(value);
    writeVarint(out, type.startsWith("sint") ? (number << 1n) ^ (number >> 63n) : number);
  }
}

/**
 * Fields that are missing or zero take no space.
 * @template T
 * @param {Schema<T>} schema
 * @param {Partial<T>} message
 */
export function encode(schema, message) {
  /** @type {number[]} */
  const out = [];
  for (const [number, name, type, label] of schema.fields) {
    const value = /** @type {any} */ (message)[name];
    if (value == null || (label !== "optional" && (!value || value.length === 0))) continue;
    if (label === "repeated" && wireType(type) !== DELIMITED) {
      /** @type {number[]} */
      const packed = [];
      for (const item of value) writeValue(packed, type, item);
      writeVarint(out, number * 8 + DELIMITED);
      writeValue(out, "bytes", packed);
      continue;
    }
    for (const item of label === "repeated" ? value : [value]) {
      writeVarint(out, number * 8 + wireType(type));
      writeValue(out, type, item);
    }
  }
  return Uint8Array.from(out);
}

class Reader {
  at = 0;

  /** @param {Uint8Array} bytes @param {number} depth @param {{items: number}} budget */
  constructor(bytes, depth, budget) {
    if (depth > MAX_DEPTH) throw new RangeError("the message is nested too deeply");
    this.bytes = bytes;
    this.depth = depth;
    this.budget = budget;
  }

  /** @param {number} length */
  take(length) {
    if (length > this.bytes.length - this.at) throw new RangeError("the message ends early");
    return this.bytes.subarray(this.at, (this.at += length));
  }

  varint() {
    for (let value = 0n, shift = 0n; shift < 70n && this.at < this.bytes.length; shift += 7n) {
      const byte = this.bytes[this.at++];
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return BigInt.asUintN(64, value);
    }
    throw new RangeError("a number is too long, or the message ends inside it");
  }

  nested() {
    return new Reader(this.take(Number(this.varint())), this.depth + 1, this.budget);
  }

  /** @param {Field[2]} type @returns {any} */
  value(type) {
    if (--this.budget.items < 0) throw new RangeError("the message has too many items");
    if (typeof type === "function") return this.nested().message(type());
    if (type === "bytes") return this.nested().bytes;
    if (type === "string") return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(this.nested().bytes);
    if (type in FIXED) {
      const { buffer, byteOffset } = this.take(wireType(type) === FIXED32 ? 4 : 8);
      return /** @type {any} */ (new DataView(buffer, byteOffset))[`get${FIXED[type]}`](0, true);
    }
    const raw = this.varint();
    if (type === "bool") return raw !== 0n;
    const signed = type.startsWith("sint") ? (raw >> 1n) ^ -(raw & 1n) : raw;
    const cut = type.startsWith("u") ? BigInt.asUintN : BigInt.asIntN;
    return type.endsWith("64") ? cut(64, signed) : Number(cut(32, signed));
  }

  /** @param {Schema<any>} schema */
  message({ fields }) {
    /** @type {Record<string, any>} */
    const message = Object.fromEntries(fields.map((field) => [field[1], defaultValue(field)]));
    while (this.at < this.bytes.length) {
      const key = Number(this.varint());
      const wire = key % 8;
      const [, name, type, label] = fields.find(([number]) => number * 8 + wire === key) ?? [];
      if (name === undefined || type === undefined) {
        const unknown = { [VARINT]: "uint64", [FIXED64]: "double", [DELIMITED]: "bytes", [FIXED32]: "float" }[wire];
        if (!unknown || key < 8) throw new RangeError("a field's key is invalid");
        this.value(unknown);
      } else if (wire === wireType(type)) {
        if (label === "repeated") message[name].push(this.value(type));
        else message[name] = this.value(type);
      } else if (wire === DELIMITED && label === "repeated") {
        for (const packed = this.nested(); packed.at < packed.bytes.length; ) message[name].push(packed.value(type));
      } else {
        throw new RangeError(`the field ${name} has the wrong type`);
      }
    }
    return message;
  }
}

/**
 * Throws if the bytes are malformed. Unknown fields are passed over.
 * @template T
 * @param {Schema<T>} schema
 * @param {Uint8Array} bytes
 * @returns {T}
 */
export function decode(schema, bytes) {
  return /** @type {T} */ (new Reader(bytes, 0, { items: MAX_ITEMS }).message(schema));
}
