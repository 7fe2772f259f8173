"""For verl, as reward.custom_reward_function.path=pkg://libreward.verl, and as the command that starts it."""

from libreward.adapters.verl.reward import compute_outcome, compute_score

__all__ = ["compute_outcome", "compute_score"]

if __name__ == "__main__":
    from libreward.adapters.verl.launch import main

    main()
