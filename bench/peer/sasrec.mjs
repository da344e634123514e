// Writes SASRec (Kang and McAuley, 2018) as an ONNX model that outputs its top 20 items.
// The weights are random: training would change the results, but not the computation.
import proto from "onnx-proto";
import { resultCount, sequenceLength } from "./config.mjs";

const { ModelProto, TensorProto, AttributeProto } = proto.onnx;
const [layerCount, hiddenSize] = [2, 64];
const dataTypes = { Float32Array: "FLOAT", Int8Array: "INT8", BigInt64Array: "INT64" };

/** Roughly normal, from -1 to 1, so that it compresses no worse than trained weights. */
const randomWeight = () => (Math.random() + Math.random() + Math.random()) / 1.5 - 1;

class Graph {
  node = [];
  initializer = [];

  addConstant(dims, values) {
    const name = `constant${this.initializer.length}`;
    const dataType = TensorProto.DataType[dataTypes[values.constructor.name]];
    this.initializer.push({ name, dims, dataType, rawData: new Uint8Array(values.buffer) });
    return name;
  }

  addFloats(dims, getValue = () => randomWeight() / 8) {
    return this.addConstant(dims, Float32Array.from({ length: dims.reduce((a, b) => a * b, 1) }, getValue));
  }

  /** Adds an operator whose attributes are integers, and returns the names of its outputs. */
  addMultiOutputOperator(outputCount, opType, input, attributes = {}) {
    const output = Array.from({ length: outputCount }, (_, i) => `${opType}${this.node.length}_${i}`);
    const type = AttributeProto.AttributeType.INT;
    const attribute = Object.entries(attributes).map(([name, i]) => ({ name, i, type }));
    this.node.push({ opType, input, output, attribute });
    return output;
  }

  addOperator(...operator) {
    return this.addMultiOutputOperator(1, ...operator)[0];
  }
}

function addEncoder(graph, embedded) {
  const addLayerNorm = (x) =>
    graph.addOperator("LayerNormalization", [x, graph.addFloats([hiddenSize], () => 1), graph.addFloats([hiddenSize])]);
  const addLinear = (x) =>
    graph.addOperator("Gemm", [x, graph.addFloats([hiddenSize, hiddenSize]), graph.addFloats([hiddenSize])]);
  const scale = graph.addFloats([], () => Math.sqrt(hiddenSize));
  const causalMask = graph.addFloats([sequenceLength, sequenceLength], (_, i) =>
    i % sequenceLength > i / sequenceLength ? -1e9 : 0,
  );
  const lastPosition = graph.addConstant([1], BigInt64Array.of(BigInt(sequenceLength - 1)));

  let x = graph.addOperator("Add", [
    graph.addOperator("Mul", [embedded, scale]),
    graph.addFloats([sequenceLength, hiddenSize]),
  ]);
  for (let layer = 1; layer <= layerCount; layer++) {
    // Only the last position's output is used, so the last layer computes no other.
    const selectUsedRows = (rows) => (layer === layerCount ? graph.addOperator("Gather", [rows, lastPosition]) : rows);
    const input = addLayerNorm(x);
    const attentionLogits = graph.addOperator("Div", [
      graph.addOperator("Gemm", [addLinear(selectUsedRows(input)), addLinear(input)], { transB: 1 }),
      scale,
    ]);
    const attention = graph.addOperator("Softmax", [
      graph.addOperator("Add", [attentionLogits, selectUsedRows(causalMask)]),
    ]);
    x = graph.addOperator("Add", [selectUsedRows(x), graph.addOperator("MatMul", [attention, addLinear(input)])]);
    x = graph.addOperator("Add", [x, addLinear(graph.addOperator("Relu", [addLinear(addLayerNorm(x))]))]);
  }
  return addLayerNorm(x);
}

// Both variants tie the input and output item embeddings.
function addFloat32Scores(graph, itemCount) {
  const embeddings = graph.addFloats([itemCount, hiddenSize]);
  return graph.addOperator(
    "Gemm",
    [addEncoder(graph, graph.addOperator("Gather", [embeddings, "history"])), embeddings],
    { transB: 1 },
  );
}

function addInt8Scores(graph, itemCount) {
  const bytes = Int8Array.from({ length: itemCount * hiddenSize }, () => randomWeight() * 127);
  const [embeddings, weightScale] = [
    graph.addConstant([itemCount, hiddenSize], bytes),
    graph.addFloats([], () => 1 / 1016),
  ];
  const state = addEncoder(
    graph,
    graph.addOperator("DequantizeLinear", [graph.addOperator("Gather", [embeddings, "history"]), weightScale]),
  );
  const [quantized, scale, zeroPoint] = graph.addMultiOutputOperator(3, "DynamicQuantizeLinear", [state]);
  const product = graph.addOperator("MatMulInteger", [
    quantized,
    graph.addOperator("Transpose", [embeddings]),
    zeroPoint,
  ]);
  return graph.addOperator("Mul", [
    graph.addOperator("Cast", [product], { to: TensorProto.DataType.FLOAT }),
    graph.addOperator("Mul", [scale, weightScale]),
  ]);
}

/** Returns the serialized model. `bits` is the size of each item weight: 32 or 8. */
export function buildSasrecModel(itemCount, bits) {
  const graph = new Graph();
  const scores = (bits === 8 ? addInt8Scores : addFloat32Scores)(graph, itemCount);
  const [, topItems] = graph.addMultiOutputOperator(2, "TopK", [
    scores,
    graph.addConstant([1], BigInt64Array.of(BigInt(resultCount))),
  ]);
  const describeTensor = (name, type, dims) => ({
    name,
    type: {
      tensorType: { elemType: TensorProto.DataType[type], shape: { dim: dims.map((dimValue) => ({ dimValue })) } },
    },
  });
  const graphProto = {
    ...graph,
    name: "sasrec",
    input: [describeTensor("history", "INT32", [sequenceLength])],
    output: [describeTensor(topItems, "INT64", [1, resultCount])],
  };
  return Buffer.from(ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 17 }], graph: graphProto }).finish());
}
