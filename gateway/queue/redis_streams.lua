-- What the queue does in one atomic step. The first argument names the command.

local PREFIX = 'mnemogate:'
local DUE, DEAD = PREFIX .. 'due', PREFIX .. 'dead'
local SINCE, COUNT = PREFIX .. 'since', PREFIX .. 'count'  -- when each lane's first job came; how many jobs there are
local TRACE_SECONDS = 10  -- for so long a job that has left as it should can be told from one that was lost

-- Redis's own clock times the leases, so that the nodes' clocks need not agree.
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6

local function key(kind, lane) return PREFIX .. kind .. ':' .. lane end
local function holds(lane, token) return redis.call('HGET', key('lease', lane), 'token') == token end

-- At `maxmemory` Redis refuses a script whose first write could add something, and lets any other finish.
local function even_if_full() redis.call('DEL', PREFIX .. 'nothing') end

local function remove(lane, position, id)
  if redis.call('XDEL', key('jobs', lane), position) == 0 then return end
  if redis.call('HSTRLEN', key('marks', lane), id) > 0 then
    redis.call('SET', key('left', id), '', 'EX', TRACE_SECONDS)
  end
  redis.call('HDEL', key('marks', lane), id)
  if redis.call('DECR', COUNT) <= 0 then redis.call('DEL', COUNT) end
  local first = redis.call('XRANGE', key('jobs', lane), '-', '+', 'COUNT', 1)[1]
  if first then redis.call('ZADD', SINCE, string.match(first[1], '%d+') / 1000, lane)
  else redis.call('ZREM', SINCE, lane) end
end

local commands = {}

-- For each job: its id, lane, marks and payload.
function commands.put()
  -- If it is full of something else, no worker could make room, so an empty queue always takes a batch.
  if redis.call('EXISTS', DUE) == 0 then even_if_full() end
  for i = 1, #ARGV, 4 do
    local id, lane, marks = ARGV[i], ARGV[i + 1], ARGV[i + 2]
    if redis.call('HEXISTS', key('marks', lane), id) == 0 then
      redis.call('XADD', key('jobs', lane), '*', 'id', id, 'lane', lane, 'marks', marks, 'payload', ARGV[i + 3])
      redis.call('HSET', key('marks', lane), id, marks)
      redis.call('ZADD', DUE, 'NX', now, lane)
      redis.call('ZADD', SINCE, 'NX', now, lane)
      redis.call('INCR', COUNT)
    end
  end
end

-- Gives the lane that has been due the longest, its failures and its first jobs.
function commands.lease()
  local token, seconds, limit = unpack(ARGV)
  local lane = redis.call('ZRANGEBYSCORE', DUE, '-inf', now, 'LIMIT', 0, 1)[1]
  if not lane then return nil end
  even_if_full()
  redis.call('ZADD', DUE, now + seconds, lane)
  -- A token that is still there is that of a worker who never came back.
  if (redis.call('HGET', key('lease', lane), 'token') or '') ~= '' then
    redis.call('HINCRBY', key('lease', lane), 'failures', 1)
  end
  redis.call('HSET', key('lease', lane), 'token', token)
  local failures = redis.call('HGET', key('lease', lane), 'failures') or 0
  return {lane, failures, redis.call('XRANGE', key('jobs', lane), '-', '+', 'COUNT', limit)}
end

-- A lane, its token, and the seconds.
function commands.renew()
  even_if_full()
  if holds(ARGV[1], ARGV[2]) then redis.call('ZADD', DUE, 'XX', now + ARGV[3], ARGV[1]) end
end

-- After the first four, for each finished job: its position, its id, and the cause of its death, if any.
function commands.settle()
  local lane, token, retry_in, failures = unpack(ARGV)
  if not holds(lane, token) then return end
  even_if_full()
  local jobs = key('jobs', lane)
  for i = 5, #ARGV, 3 do
    local position, id, cause = ARGV[i], ARGV[i + 1], ARGV[i + 2]
    local entry = cause ~= '' and redis.call('XRANGE', jobs, position, position)[1]
    if entry then redis.call('XADD', DEAD, '*', 'cause', cause, unpack(entry[2])) end
    remove(lane, position, id)
  end
  if redis.call('XLEN', jobs) == 0 then
    redis.call('DEL', jobs, key('marks', lane), key('lease', lane))
    redis.call('ZREM', DUE, lane)
  else
    redis.call('HSET', key('lease', lane), 'token', '', 'failures', failures)
    redis.call('ZADD', DUE, now + retry_in, lane)
  end
end

-- A lane and some ids. It goes from the newest back, since a long import may lie before them.
function commands.peek()
  local wanted, left, found, stop = {}, #ARGV - 1, {}, '+'
  for i = 2, #ARGV do wanted[ARGV[i]] = true end
  while left > 0 do
    local entry = redis.call('XREVRANGE', key('jobs', ARGV[1]), stop, '-', 'COUNT', 1)[1]
    if not entry then break end
    if wanted[entry[2][2]] then table.insert(found, 1, entry[2]); left = left - 1 end
    stop = '(' .. entry[1]
  end
  return found
end

-- A lane, a position and an id.
function commands.remove()
  remove(unpack(ARGV))
end

-- For each job: its id and lane.
function commands.departures()
  local settled, missing = {}, {}
  for i = 1, #ARGV, 2 do
    local id, lane = ARGV[i], ARGV[i + 1]
    if redis.call('HEXISTS', key('marks', lane), id) == 0 then
      table.insert(redis.call('DEL', key('left', id)) == 1 and settled or missing, id)
    end
  end
  return {settled, missing}
end

-- Gives the number of jobs, the age of the oldest, and the number of dead letters.
function commands.backlog()
  local since = redis.call('ZRANGE', SINCE, 0, 0, 'WITHSCORES')[2] or now
  return {redis.call('GET', COUNT) or 0, tostring(now - since), redis.call('XLEN', DEAD)}
end

return commands[table.remove(ARGV, 1)]()
