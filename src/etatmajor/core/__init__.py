"""What the three games share. The names that nearly every module needs are imported from here."""

from etatmajor.core.dice import Dice, GivenDice, RandomDice, TooFewDice
from etatmajor.core.errors import DatabaseError, InputError, Problem, refusal, refuse
from etatmajor.core.messages import Message, Term, argument_hint, terms, translatable
from etatmajor.core.names import closest, fold, id_order, is_number, tidy, with_hint
from etatmajor.core.rulings import Ruling
