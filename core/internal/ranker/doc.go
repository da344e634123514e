// Package ranker is Ebb's default model. It applies the paper's forgetting sum
// (Eq. 4) to the table's global transitions and to the user's history, and
// combines those sums with other features in a small neural network.
//
// [Model] runs a pipeline of concrete stages over a [userstate.State]:
//
//	retriever  generates candidates, and selects the top 128 by retrieval score
//	extractor  computes a candidate's feature vector
//	scorer     evaluates the network on a feature vector
//	explainer  attributes a score to causes
//	trainer    builds training examples, and fits [Weights]
//
// A model starts with the weights from [GetPrior], which [Model.Fit] personalizes.
package ranker

//go:generate go run ./internal/genprior prior.bin
