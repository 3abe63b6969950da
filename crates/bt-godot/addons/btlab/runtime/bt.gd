class_name Bt
extends Object
## The values that pass between a [BtPlayer] and the methods of its actor.

## What an action returns. No member is 0, because a method with a script error returns that.
enum Status { SUCCESS = 1, FAILURE = 2, RUNNING = 3 }

## Why an action has ended.
enum Exit { SUCCEEDED = 1, FAILED = 2, ABORTED = 3 }
