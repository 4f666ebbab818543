/** Training, evaluation and sweeps on Apache Spark. */
package org.maml4j.spark;
