"""Cards that can trade names without changing a question.

signatures  The one prover of that, for the nodes of any question.
renamings   Which suits may trade names, and the member that stands for each hand's class.
classes     All the classes of hands up to suits, in order, each with the number of its hands.
trial       Trying whether a user's function treats the suits alike.
"""
