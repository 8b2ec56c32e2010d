"""The laws of growth, which make up the `scalable` level.

A law runs a job on a smaller and a larger input, and looks at what grew. So it asks nothing about
how much a job needs to get started, and catches waste that no author of a challenge foresaw.
"""
