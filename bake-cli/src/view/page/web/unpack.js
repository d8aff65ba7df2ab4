// The inverse of `page/pack.rs`.

export const FACE = 8;

/** @param {string} text */
export async function inflate(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw")),
  ).arrayBuffer();
}

/** @type {WeakMap<Packed, Promise<Faces>>} */
const unpacked = new WeakMap();

/** Each layer is unpacked once, when it is first wanted. @param {Packed} packed */
export function facesOf(packed) {
  const faces = unpacked.get(packed) ?? unpackFaces(packed);
  unpacked.set(packed, faces);
  return faces;
}

/** @param {Packed} packed */
async function unpackFaces({ count, columns }) {
  const faces = new Int32Array(count * FACE);
  (await Promise.all(columns.map(inflate))).forEach((buffer, column) => {
    const bytes = new Uint8Array(buffer);
    for (let index = column, at = 0, last = 0; index < faces.length; index += FACE) {
      let bits = 0;
      for (let shift = 0, more = true; more; shift += 7) {
        bits |= (bytes[at] & 0x7f) << shift;
        more = bytes[at++] >= 0x80;
      }
      faces[index] = last + ((bits >>> 1) ^ -(bits & 1));
      if (column < 4) last = faces[index];
    }
  });
  return faces;
}
