"""The default linreg as a TensorFlow graph, fed and run once for each step.

Trains once for each line on standard input, and answers with the seconds that
the steps took, the weight and the bias.
"""

import sys
import time

import numpy as np
import tensorflow.compat.v1 as tf


def main() -> None:
    random = np.random.RandomState(456)
    x = random.rand(100, 1)
    y = 5 * x[:, 0] + 2 + 0.1 * random.normal(size=100)

    tf.disable_eager_execution()
    inputs = tf.placeholder(tf.float32, x.shape)
    targets = tf.placeholder(tf.float32, y.shape)
    weight = tf.Variable([[0.20980314]])
    bias = tf.Variable(-0.58912905)
    loss = tf.reduce_sum((tf.matmul(inputs, weight)[:, 0] + bias - targets) ** 2)
    step = tf.train.AdamOptimizer(0.001).minimize(loss)
    reset = tf.global_variables_initializer()
    feed = {inputs: x.astype(np.float32), targets: y.astype(np.float32)}

    with tf.Session() as session:
        # The first step optimises the graph, which is not training.
        session.run(reset)
        session.run(step, feed)
        for _ in sys.stdin:
            session.run(reset)
            start = time.perf_counter()
            for _ in range(10_000):
                session.run(step, feed)
            seconds = time.perf_counter() - start
            print(seconds, session.run(weight).item(), session.run(bias), flush=True)


if __name__ == "__main__":
    main()
