"""Visiting hands, where no method counts them.

scan     Each hand meets the conditions that are left, over arrays where the `sieve` can do that.
sampler  Random hands, for samples and estimates. `dealer` deals those that go by rules.
workers  Either of those in other processes, to which `parcels` takes the user's code.
"""
