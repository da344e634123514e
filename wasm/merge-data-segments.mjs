// Go's linker splits a module's data at every run of zeros, into tens of thousands of segments. Their
// offsets compress poorly and zeros compress well, so a single segment makes a smaller download.

const headerBytes = 8; // the magic number and the version
const dataSectionId = 11;
const [i32ConstOpcode, endOpcode] = [0x41, 0x0b];

/** Encodes `value` as five bytes of LEB128, which decode identically as signed or unsigned. */
const encodeLeb128 = (value) => [0, 7, 14, 21, 28].map((shift) => ((value >> shift) & 0x7f) | (shift < 28 ? 0x80 : 0));

/**
 * Returns a copy of the WebAssembly binary `module` with its data in one segment.
 * `editData(data, startAddress)` may modify that segment in place.
 */
export function mergeDataSegments(module, editData) {
  let position = headerBytes;
  const readLeb128 = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      value |= (module[position] & 0x7f) << shift;
      if (module[position++] < 0x80) return value;
    }
  };
  const readSizedBytes = () => {
    const size = readLeb128();
    position += size;
    return module.subarray(position - size, position);
  };
  const expectByte = (expected) => {
    if (module[position++] !== expected) throw new Error(`expected byte ${expected} at offset ${position - 1}`);
  };

  while (position < module.length && module[position] !== dataSectionId) {
    position++;
    readSizedBytes();
  }
  const precedingSections = module.subarray(0, position);
  expectByte(dataSectionId);
  readLeb128(); // the section's size
  const segments = Array.from({ length: readLeb128() }, () => {
    expectByte(0);
    expectByte(i32ConstOpcode);
    const offset = readLeb128();
    expectByte(endOpcode);
    return { offset, bytes: readSizedBytes() };
  });

  const start = segments[0].offset;
  const data = Buffer.alloc(segments.at(-1).offset + segments.at(-1).bytes.length - start);
  for (const { offset, bytes } of segments) data.set(bytes, offset - start);
  editData?.(data, start);
  const segmentHeader = Buffer.of(
    1,
    0,
    i32ConstOpcode,
    ...encodeLeb128(start),
    endOpcode,
    ...encodeLeb128(data.length),
  );
  const sectionHeader = Buffer.of(dataSectionId, ...encodeLeb128(segmentHeader.length + data.length));
  return Buffer.concat([precedingSections, sectionHeader, segmentHeader, data, module.subarray(position)]);
}
