// Even with -ldflags="-s -w", a Go module contains the tables that add files, lines, inlined calls and
// arguments to a stack trace. They are a sixth of the download, and the linker has no flag to omit them.
// This zeroes them in place, so no address changes. A stack trace still names its functions.

/** The layouts below are private to Go's runtime. Compare them with its source before changing this version. */
export const strippableGoVersion = /^go1\.27\b/;

// runtime.pcHeader: the magic number, padding, the instruction size and the pointer size.
const pcHeaderPrefix = Buffer.of(0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8);
// Byte offsets in runtime.moduledata. A slice is an address followed by a length.
const moduleFields = { funcnametab: 8, cutab: 32, filetab: 56, pctab: 80, pclntable: 104, ftab: 128, gofunc: 344 };
// Byte offsets in runtime._func, which is followed by its pcdata and funcdata arrays.
const funcFields = { nameOff: 4, pcsp: 16, npcdata: 28, funcID: 40, nfuncdata: 43, pcdata: 44 };
const debugFuncFields = { pcfile: 20, pcln: 24, cuOffset: 32, startLine: 36 };
// Constants of package internal/abi.
const pcdataIndexes = { inlineTree: 2, argumentLiveness: 3 };
const funcdataIndexes = { inlineTree: 3, argumentInfo: 5, argumentLiveness: 6 };
const wrapperFuncId = 23;
const [noPcdata, noFuncdata] = [0, 0xffffffff];

/** A Go table of records, each of which extends from an offset that a function refers to up to the next such offset. */
class RecordTable {
  #isRetainedByOffset = new Map();

  constructor(bytes, nullOffset) {
    Object.assign(this, { bytes, nullOffset });
  }

  /** Retains the record that the uint32 at `field` refers to, or else clears that reference. */
  visitReference(func, field, isRetained) {
    const offset = func.readUInt32LE(field);
    if (offset === this.nullOffset) return;
    // The linker deduplicates records, so another reference may retain this one.
    this.#isRetainedByOffset.set(offset, isRetained || this.#isRetainedByOffset.get(offset));
    if (!isRetained) func.writeUInt32LE(this.nullOffset, field);
  }

  /** Zeroes the records that no reference retained, except the last, whose length is unknown. */
  clearUnusedRecords() {
    const offsets = Uint32Array.from(this.#isRetainedByOffset.keys()).sort();
    for (let i = 0; i + 1 < offsets.length; i++) {
      if (!this.#isRetainedByOffset.get(offsets[i])) this.bytes.fill(0, offsets[i], offsets[i + 1]);
    }
  }
}

/** Returns the tables of runtime.firstmoduledata as views of `data`, which is loaded at `startAddress`. */
function findTables(data, startAddress) {
  const headerOffset = data.indexOf(pcHeaderPrefix);
  if (headerOffset < 0) throw new Error("the module's data has no runtime.pcHeader");
  const headerAddress = BigInt(startAddress + headerOffset);
  const namesAddress = headerAddress + data.readBigUInt64LE(headerOffset + 32);
  const moduleOffset = data.indexOf(Buffer.from(BigUint64Array.of(headerAddress, namesAddress).buffer));
  if (moduleOffset < 0) throw new Error("the module's data has no runtime.moduledata");
  const readField = (field) => data.readUInt32LE(moduleOffset + field);
  const getBytesFrom = (field) => data.subarray(readField(field) - startAddress);
  const getSlice = (field, elementBytes = 1) => getBytesFrom(field).subarray(0, readField(field + 8) * elementBytes);
  return {
    names: getSlice(moduleFields.funcnametab),
    fileOffsets: getBytesFrom(moduleFields.cutab).subarray(
      0,
      readField(moduleFields.filetab) - readField(moduleFields.cutab),
    ),
    fileNames: getSlice(moduleFields.filetab),
    pcdata: new RecordTable(getSlice(moduleFields.pctab), noPcdata),
    funcdata: new RecordTable(getBytesFrom(moduleFields.gofunc), noFuncdata),
    funcs: getSlice(moduleFields.pclntable),
    funcIndex: getSlice(moduleFields.ftab, 8),
  };
}

/** Clears the debug fields of `func`, a runtime._func, and reports its references to `pcdata` and `funcdata`. */
function stripFunc(func, { pcdata, funcdata }) {
  pcdata.visitReference(func, funcFields.pcsp, true);
  pcdata.visitReference(func, debugFuncFields.pcfile, false);
  pcdata.visitReference(func, debugFuncFields.pcln, false);
  for (const field of Object.values(debugFuncFields)) func.writeUInt32LE(0, field);

  // recover counts the calls that are inlined into a wrapper, to find out whether its caller was deferred.
  const isWrapper = func[funcFields.funcID] === wrapperFuncId;
  let field = funcFields.pcdata;
  for (const [table, count, debugIndexes] of [
    [pcdata, func.readUInt32LE(funcFields.npcdata), pcdataIndexes],
    [funcdata, func[funcFields.nfuncdata], funcdataIndexes],
  ]) {
    for (let index = 0; index < count; index++, field += 4) {
      const isDebugOnly = index === debugIndexes.inlineTree ? !isWrapper : Object.values(debugIndexes).includes(index);
      table.visitReference(func, field, !isDebugOnly);
    }
  }
}

/** Zeroes the debug tables in `data`, the initial memory of a Go module from `startAddress`. */
export function stripDebugTables(data, startAddress) {
  const tables = findTables(data, startAddress);
  const { names, funcs, funcIndex } = tables;
  const retainedNames = Buffer.alloc(names.length); // omits the functions that are always inlined
  // An index entry is a program counter and an offset into funcs. The last entry is a sentinel.
  for (let entry = 0; entry + 8 < funcIndex.length; entry += 8) {
    const func = funcs.subarray(funcIndex.readUInt32LE(entry + 4));
    stripFunc(func, tables);
    const nameOffset = func.readUInt32LE(funcFields.nameOff);
    names.copy(retainedNames, nameOffset, nameOffset, names.indexOf(0, nameOffset));
  }
  names.set(retainedNames);
  tables.pcdata.clearUnusedRecords();
  tables.funcdata.clearUnusedRecords();
  tables.fileOffsets.fill(0);
  tables.fileNames.fill(0);
}
