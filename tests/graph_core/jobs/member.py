"""One process of a test's cluster: `member.py` is a scheduler, and `member.py ADDRESS` a worker of that one."""

import asyncio
import sys

from distributed import Scheduler, Worker

HERE = {"host": "127.0.0.1", "port": 0, "protocol": "tcp", "dashboard": False, "dashboard_address": "127.0.0.1:0"}


async def serve():
    async with Worker(sys.argv[1], nthreads=1, **HERE) if sys.argv[1:] else Scheduler(**HERE) as member:
        print(member.address, flush=True)
        await member.finished()


asyncio.run(serve())
